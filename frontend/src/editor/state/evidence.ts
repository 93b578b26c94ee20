import type { Hormones } from "../../charts/types";
import type { Api } from "../api";
import { boxContains } from "../boxes";
import type { Frame, HormoneStage, Shape, Stall } from "../types";
import type { Editor } from "./editor";

const KEPT = 30;

export interface Answer<Value> {
  value?: Value;
  error?: unknown;
  /** Settles when one of the two is there. */
  ready: Promise<unknown>;
}

/** Whose each eye is and what her hormones say. It is fetched when first asked for, and the views are then redrawn. */
export class Evidence {
  private readonly answers = new Map<string, Answer<unknown>>();

  constructor(
    private readonly editor: Editor,
    private readonly api: Api,
  ) {}

  get shown(): boolean {
    return this.editor.settings.values.hormones;
  }

  /** As the server names her: by the eye, by the frame, or by the one stall that the eye's centre is in. */
  sowOf(frame: Frame, shape?: Shape): number | null {
    const named = shape?.pig ?? frame.pig;
    if (named !== null || !shape) return named;
    const [x, y, width, height] = shape.box;
    const around = this.stalls(frame)?.value?.filter(({ box }) => boxContains(box, { x: x + width / 2, y: y + height / 2 }, 0));
    const pigs = [...new Set(around?.map(({ pig }) => pig))];
    return pigs.length === 1 ? pigs[0] : null;
  }

  stalls({ id, pig, camera_name, taken_at }: Frame): Answer<Stall[]> | undefined {
    return pig === null && camera_name ? this.ask(["stalls", id, taken_at], () => this.api.stalls(id)) : undefined;
  }

  curves(pig: number | null): Answer<Hormones> | undefined {
    return pig !== null && this.shown ? this.ask(["curves", pig], () => this.api.hormones(pig)) : undefined;
  }

  stage(frame: Frame, shape?: Shape): Answer<HormoneStage> | undefined {
    const [pig, at] = [this.sowOf(frame, shape), frame.taken_at];
    if (pig === null || at === null || !this.shown) return undefined;
    return this.ask(["stage", pig, at], () => this.api.stage(pig, at));
  }

  forget(which: (answer: Answer<unknown>) => boolean = () => true): void {
    for (const [key, answer] of this.answers) if (which(answer)) this.answers.delete(key);
  }

  private ask<Value>(about: unknown[], request: () => Promise<Value>): Answer<Value> {
    const key = about.join(" ");
    const answer = (this.answers.get(key) as Answer<Value> | undefined) ?? {
      ready: request()
        .then(
          (value): unknown => (answer.value = value),
          (error: unknown): unknown => (answer.error = error),
        )
        .then(() => this.editor.changed()),
    };
    // The least recently used goes first.
    this.answers.delete(key);
    this.answers.set(key, answer);
    if (this.answers.size > KEPT + this.editor.shapes.length) this.answers.delete([...this.answers.keys()][0]);
    return answer;
  }
}
