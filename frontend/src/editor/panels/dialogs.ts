import { part, show } from "../../charts/page";
import { canReview, type Commands } from "../commands";
import type { Editor } from "../state/editor";
import type { Session } from "../state/session";
import { explain } from "./messages";
import type { Pigs } from "./pigs";

/** The commands that open a dialog. */
export function mountDialogs(editor: Editor, session: Session, pigs: Pigs): Commands {
  const sendBack = part<HTMLDialogElement>("send-back-dialog");
  const form = part<HTMLFormElement>("send-back-form");
  const comment = part<HTMLTextAreaElement>("comment");

  comment.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    form.requestSubmit();
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    session.review("returned", comment.value.trim()).then(
      () => {
        form.reset();
        sendBack.close();
      },
      (error) => show("send-back-error", explain(error)),
    );
  });
  for (const button of part("editor").querySelectorAll("[data-close]")) {
    button.addEventListener("click", () => button.closest("dialog")?.close());
  }

  return {
    help: { run: () => part<HTMLDialogElement>("help-dialog").showModal() },
    "send-back": {
      enabled: () => canReview(editor),
      run() {
        show("send-back-error", "");
        sendBack.showModal();
      },
    },
    "name-pig": {
      enabled: () => editor.editable && editor.selected !== undefined,
      run: () => pigs.choose((pig) => editor.selected && editor.put({ ...editor.selected, pig: pig?.id ?? null })),
    },
  };
}
