import { LOCALE, show, word } from "../../charts/page";
import type { Api } from "../api";
import type { Editor } from "../state/editor";
import { whileShown } from "./while-shown";

const EVERY_MS = 20_000;

/** Who else has this frame open. Asking also keeps this person's hold on it. */
export function mountPresence(editor: Editor, api: Api): void {
  const list = new Intl.ListFormat(LOCALE);
  document.addEventListener("visibilitychange", () => editor.changed());
  whileShown<{ others: string[] }>(editor, {
    inputs: () => [document.hidden],
    ask: (frame) => (document.hidden ? undefined : api.presence(frame)),
    show({ others } = { others: [] }) {
      show("others", others.length ? word("others", { names: list.format(others) }) : "");
    },
    againMs: () => EVERY_MS,
  });
}
