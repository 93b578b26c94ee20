import { part, show } from "../../charts/page";
import { canReview, type Commands } from "../commands";
import type { Editor } from "../state/editor";
import type { Session } from "../state/session";
import { explain } from "./messages";
import type { Pigs } from "./pigs";

/** Returns what opens the dialog. It stays open, with the comment, until the server has taken that. */
export function commentDialog(name: string, send: (comment: string) => Promise<void>): () => void {
  const dialog = part<HTMLDialogElement>(`${name}-dialog`);
  const form = part<HTMLFormElement>("form", dialog);
  const comment = part<HTMLTextAreaElement>("comment", dialog);
  let sending = false;

  comment.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    form.requestSubmit();
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (sending) return;
    sending = true;
    send(comment.value.trim())
      .then(() => {
        form.reset();
        dialog.close();
      })
      .catch((error) => show("error", explain(error), dialog))
      .finally(() => (sending = false));
  });
  return () => {
    show("error", "", dialog);
    dialog.showModal();
  };
}

/** The commands that open a dialog. */
export function mountDialogs(editor: Editor, session: Session, pigs: Pigs): Commands {
  for (const button of part("editor").querySelectorAll("[data-close]")) {
    button.addEventListener("click", () => button.closest("dialog")?.close());
  }

  return {
    help: { run: () => part<HTMLDialogElement>("help-dialog").showModal() },
    "send-back": {
      enabled: () => canReview(editor),
      run: commentDialog("send-back", (comment) => session.review("returned", comment)),
    },
    "name-pig": {
      enabled: () => editor.target !== undefined,
      run: () => pigs.choose((pig) => editor.target && editor.put({ ...editor.target, pig: pig?.id ?? null })),
    },
  };
}
