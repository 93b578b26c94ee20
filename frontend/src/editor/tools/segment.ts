import type { Api } from "../api";
import { boxBetween, boxContains, pixelAt } from "../boxes";
import { decode } from "../masks/rle";
import { withMask } from "../shapes";
import type { Draft } from "../state/draft";
import type { Editor } from "../state/editor";
import type { Box, Prompt, Rle, Shape } from "../types";
import { Answers } from "./answers";
import { fenceFor } from "./masking";
import { type Drag, hasLeft, type Pointer, type Tool } from "./tool";

const RETRY_MS = 300;
const REST_MS = 80; // a pointer that has stopped for this long is probably about to click

/** Clicks whose mask has yet to arrive. */
interface Question {
  draft: Draft;
  /** Without one, the mask is a new pig's. */
  shape: Shape | undefined;
  prompt: Prompt;
  /** The editor's count of selections when it was asked. */
  selection: number;
}

/** Click-to-mask. Each answer is an ordinary edit, so it is saved at once and can be undone. */
export class SegmentTool implements Tool {
  /** For fingers, which have no Shift: plain clicks say "not this". */
  excluding = false;
  /** The box in the middle of a drag. */
  box: Box | null = null;
  /** Whether the server can answer for the frame on screen. */
  ready = false;
  onNothing = (): void => {};
  onFailure: (error: unknown) => void = () => {};
  private questions: Question[] = [];
  /** The clicks behind each mask, so that further clicks add to them and undo takes them back. */
  private readonly prompts = new WeakMap<Rle, Prompt>();
  private readonly answers: Answers;
  private resting: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly editor: Editor,
    api: Api,
  ) {
    this.answers = new Answers(api);
  }

  get waiting(): boolean {
    return this.questions.length > 0;
  }

  /** The clicks so far on the selected pig, or on the new one. */
  get prompt(): Prompt | undefined {
    const mask = this.editor.selected?.mask;
    return this.open?.prompt ?? (mask ? this.prompts.get(mask) : undefined);
  }

  press(start: Pointer): Drag | undefined {
    const { selected, target, draft } = this.editor;
    if (!draft || selected !== target) return undefined;
    this.askAhead(start);
    const end = (): void => {
      if (this.box) this.ask(draft, { ...this.promptSoFar, box: this.box });
      else this.tap(start);
      this.box = null;
    };
    return {
      move: (pointer) => {
        if (this.box || hasLeft(start, pointer, 1)) this.box = boxBetween(start, pointer, draft.frame);
      },
      end,
      cancel: () => (this.box = null),
    };
  }

  tap(pointer: Pointer): boolean {
    const { selected, target, draft } = this.editor;
    if (!draft || selected !== target) return false;
    clearTimeout(this.resting);
    const prompt = this.promptAfter(pointer);
    if (prompt) this.ask(draft, prompt);
    return true;
  }

  hover(pointer: Pointer): void {
    clearTimeout(this.resting);
    this.resting = setTimeout(() => this.ready && !this.waiting && this.askAhead(pointer), REST_MS);
  }

  cursor(): string {
    return this.waiting ? "progress" : "crosshair";
  }

  abandon(): void {
    this.questions = [];
  }

  private get open(): Question | undefined {
    return this.questions.find(({ selection }) => selection === this.editor.selections);
  }

  private get promptSoFar(): Prompt {
    return this.prompt ?? { points: [], box: null, mask: this.editor.target?.mask ?? null };
  }

  /** What a click there would ask, if anything. */
  private promptAfter(pointer: Pointer): Prompt | undefined {
    const { target, draft } = this.editor;
    const on = pointer.contrary || this.excluding ? 0 : 1;
    if (!draft || !boxContains([0, 0, draft.frame.width, draft.frame.height], pointer)) return undefined;
    if (!on && !target && !this.open) return undefined;
    const prompt = this.promptSoFar;
    return { ...prompt, points: [...prompt.points, [...pixelAt(pointer, draft.frame), on]] };
  }

  /** So that the mask is there by the time the button comes up. */
  private askAhead(pointer: Pointer): void {
    clearTimeout(this.resting);
    const [{ draft }, prompt] = [this.editor, this.promptAfter(pointer)];
    if (draft && prompt) void this.answers.get(draft.frame.id, prompt);
  }

  private ask(draft: Draft, prompt: Prompt): void {
    const { target: shape, selections: selection } = this.editor;
    const question = { draft, shape, prompt, selection };
    this.questions = [...this.questions.filter((other) => other !== this.open), question];
    this.answer(question)
      .catch((error) => this.questions.includes(question) && this.onFailure(error))
      .finally(() => {
        this.questions = this.questions.filter((other) => other !== question);
        this.editor.changed();
      });
  }

  private async answer(question: Question): Promise<void> {
    const wanted = (): boolean => this.questions.includes(question) && question.draft === this.editor.draft;
    while (wanted()) {
      const mask = await this.answers.get(question.draft.frame.id, question.prompt);
      if (mask) return wanted() ? this.apply(question, mask) : undefined;
      await new Promise((resume) => setTimeout(resume, RETRY_MS));
    }
  }

  private apply({ draft, shape: asked, prompt, selection }: Question, mask: Rle): void {
    const { editor } = this;
    const shape = asked ? editor.shapes.find(({ id }) => id === asked.id) : editor.newShape();
    // What the person has done to the mask meanwhile stands.
    if (!shape || (asked && shape.mask !== asked.mask) || !editor.canChange(shape)) return;
    const changed = withMask(shape, fenceFor(editor, shape, draft.frame)(decode(mask)));
    if (!changed?.mask) return this.onNothing();
    this.prompts.set(changed.mask, prompt);
    if (selection === editor.selections) editor.put(changed);
    else editor.putAll([changed]);
  }
}
