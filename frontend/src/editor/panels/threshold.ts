import { part, percent, show, word } from "../../charts/page";
import type { Commands } from "../commands";
import type { Editor } from "../state/editor";

/** The slider that hides weak pre-labels. */
export function mountThreshold(editor: Editor): Commands {
  const slider = part<HTMLInputElement>("threshold");
  const offered = (): boolean => editor.draft?.shapes.some((shape) => editor.draft?.isProposal(shape)) ?? false;

  function apply(): void {
    editor.settings.set({ threshold: slider.valueAsNumber / 100 });
    if (editor.config.task === "eyes" && !editor.selected) editor.select(editor.shapes[0]);
    editor.changed();
  }

  slider.valueAsNumber = Math.round(editor.threshold * 100);
  slider.addEventListener("input", apply);
  editor.watch(() => {
    const { draft, shapes, comparison, threshold } = editor;
    const count = draft && !comparison ? draft.shapes.length - shapes.length : 0;
    part("prelabel-options").hidden = part("sheet").hidden = !offered();
    show("threshold-value", percent(threshold));
    show("weak-count", count ? word("weak-count", { count }) : "");
  });

  const step = (by: number) => ({
    enabled: offered,
    run() {
      slider.stepUp(by);
      apply();
    },
  });
  return { "threshold-lower": step(-1), "threshold-higher": step(1) };
}
