import { sameBox } from "../boxes";
import { newShape } from "../shapes";
import type { Frame, Shape, Shapes } from "../types";
import { History } from "./history";

/** A stored label, or one on its way to being stored. */
export interface Version {
  id: string;
  shapes: Shapes;
}

/** One frame and this person's work on it. */
export class Draft {
  history: History<Shapes>;
  /** What the next save is based on. */
  base: Version | null;
  touched = false;
  sawHormones = false;
  readonly sawPrelabels: boolean;

  constructor(
    public frame: Frame,
    unsent?: Version & { finished: boolean },
  ) {
    this.base = unsent ?? frame.revision;
    this.history = new History(this.base?.shapes ?? fromPrelabels(frame));
    this.sawPrelabels = this.shapes.some((shape) => shape.prelabel !== null);
    if (unsent) this.noteSave(unsent);
  }

  get shapes(): Shapes {
    return this.history.present;
  }

  get finished(): boolean {
    return this.frame.state === "labelled" || this.frame.state === "accepted";
  }

  noteSave(save: Version & { finished: boolean }): void {
    const unfinished = this.frame.state === "returned" ? "returned" : "started";
    this.frame = { ...this.frame, state: save.finished || this.finished ? "labelled" : unfinished };
    this.base = save;
    this.touched = true;
  }

  /** Whether a shape is still just as the model proposed it, and nobody has approved the frame. */
  isProposal(shape: Shape): boolean {
    return !this.finished && this.frame.state !== "returned" && this.confidence(shape) !== undefined;
  }

  /** The model's confidence, for as long as the shape is the model's. */
  confidence(shape: Shape): number | undefined {
    const source = this.frame.prelabels?.objects.find(({ id }) => id === shape.prelabel);
    if (source?.label !== shape.label) return undefined;
    const unchanged = shape.mask ? shape.mask.counts === source.mask?.counts : sameBox(shape.box, source.box);
    return unchanged ? source.score : undefined;
  }
}

/** The least certain comes first, in the list and under Tab. */
function fromPrelabels({ prelabels }: Frame): Shapes {
  return (prelabels?.objects ?? [])
    .toSorted((a, b) => a.score - b.score)
    .map(({ id, label, box, mask }) => newShape({ label, box, mask, prelabel: id }));
}
