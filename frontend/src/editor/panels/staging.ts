import { part, show, word } from "../../charts/page";
import type { Commands } from "../commands";
import type { Editor } from "../state/editor";
import type { Evidence } from "../state/evidence";
import type { Session } from "../state/session";
import type { Shape } from "../types";
import { commentDialog } from "./dialogs";
import { say } from "./messages";

/** Taking the hormones' stage, and going against it. */
export class Staging {
  private waiting = 0;
  private readonly askWhy = commentDialog("against", (reason) => Promise.resolve(this.explainAndFinish(reason)));

  constructor(
    private readonly editor: Editor,
    private readonly session: Session,
    private readonly evidence: Evidence,
  ) {
    editor.watch(() => {
      const against = this.againstFirmStage();
      // The note gives the stage away, also of a sow whose curves are not on show.
      if (editor.draft && against.length) editor.draft.sawHormones = true;
      const reasons = [...new Set(against.flatMap(({ reason }) => reason ?? []))].join(" ");
      const note = reasons ? word("against-because", { reasons }) : word(`against-${editor.config.mode}`);
      const numbers = against.map((shape) => editor.shapes.indexOf(shape) + 1).join(", ");
      const worded = against.length < editor.shapes.length ? word("against-eyes", { numbers, note }) : note;
      show("against-note", against.length ? worded : "");
    });
  }

  get commands(): Commands {
    return { "take-stage": { enabled: () => this.editor.editable && this.evidence.shown, run: () => this.take() } };
  }

  /** Finish the frame, once any label against a firm stage has its reason. */
  finish(): void {
    // Or a quick hand would approve the classes that it had just asked to replace.
    if (this.waiting) return say(word("stage-on-its-way"));
    const { draft } = this.editor;
    const [unexplained] = this.againstFirmStage().filter(({ reason }) => !reason);
    if (!draft || !unexplained) return this.session.finish();
    this.editor.select(unexplained);
    const { headline, sentence } = this.evidence.stage(draft.frame, unexplained)?.value ?? {};
    show("about", `${headline}. ${sentence}`, part("against-dialog"));
    this.askWhy();
  }

  private explainAndFinish(reason: string): void {
    const unexplained = this.againstFirmStage().filter((shape) => !shape.reason);
    this.editor.putAll(unexplained.map((shape) => ({ ...shape, reason })));
    this.session.finish();
  }

  private readableEyes(): Shape[] {
    return this.editor.shapes.filter(({ label }) => label !== "unreadable");
  }

  private againstFirmStage(): Shape[] {
    const { draft } = this.editor;
    return this.readableEyes().filter((shape) => {
      const stage = draft && this.evidence.stage(draft.frame, shape)?.value;
      return shape.label && stage?.certainty === "firm" && stage.stage !== shape.label;
    });
  }

  /** Each readable eye takes its own sow's stage. */
  private async take(): Promise<void> {
    const { editor, evidence } = this;
    const { draft } = editor;
    if (!draft) return;
    const eyes = (): Shape[] => this.readableEyes().filter((shape) => editor.canChange(shape));
    const awaited = () => [evidence.stalls(draft.frame), ...eyes().map((eye) => evidence.stage(draft.frame, eye))];
    const pending = () => awaited().find((answer) => answer && !answer.value && !answer.error);
    this.waiting++;
    for (let answer = pending(); answer && editor.draft === draft; answer = pending()) await answer.ready;
    this.waiting--;
    if (editor.draft !== draft) return;
    const taken = eyes().flatMap((eye) => {
      const label = evidence.stage(draft.frame, eye)?.value?.stage ?? "";
      return editor.className(label) ? [{ ...eye, label, from_hormones: true, reason: undefined }] : [];
    });
    if (taken.length) editor.putAll(taken);
    else say(word(eyes().length ? "no-stage-to-take" : "no-eye-to-stage"));
  }
}
