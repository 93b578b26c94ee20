import { sameBox } from "../boxes";
import { newShape } from "../shapes";
import type { Frame, Point, Prelabel, Shape, Shapes } from "../types";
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
  /** Aids to the work, by shape id. They are no part of the label. */
  readonly hidden = new Set<string>();
  readonly locked = new Set<string>();
  readonly heads = new Map<string, Point>();

  constructor(
    public frame: Frame,
    unsent?: Version & { finished: boolean },
    unclassed: Shapes = [],
  ) {
    this.base = unsent ?? frame.revision;
    this.history = new History([...(this.base?.shapes ?? fromPrelabels(frame)), ...unclassed]);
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
    const flag = save.finished ? null : this.frame.flag;
    this.frame = { ...this.frame, flag, state: save.finished || this.finished ? "labelled" : unfinished };
    this.base = save;
    this.touched = true;
  }

  /** Whether a shape is still just as the model proposed it, and nobody has approved the frame. */
  isProposal(shape: Shape): boolean {
    return this.proposal(shape) !== undefined;
  }

  /** Whether the model is less sure than this of a proposal to which no person has added anything. */
  isWeak(shape: Shape, threshold: number): boolean {
    const proposal = this.proposal(shape);
    if (!proposal || proposal.checked || shape.side !== "unknown" || shape.pig || shape.tag_point) return false;
    return proposal.score !== null && proposal.score < threshold && !this.locked.has(shape.id);
  }

  dropWeak(threshold: number): void {
    this.history.rewrite((shapes) => shapes.filter((shape) => !this.isWeak(shape, threshold)));
  }

  /** The pre-label behind a shape, for as long as the shape is a proposal. */
  proposal(shape: Shape): Prelabel | undefined {
    if (this.finished || this.frame.state === "returned") return undefined;
    const source = this.frame.prelabels?.objects.find(({ id }) => id === shape.prelabel);
    if (source?.label !== shape.label || shape.from_hormones) return undefined;
    const unchanged = shape.mask ? shape.mask.counts === source.mask?.counts : sameBox(shape.box, source.box);
    return unchanged ? source : undefined;
  }
}

/** The least certain comes first, in the list and under Tab. */
function fromPrelabels({ prelabels }: Frame): Shapes {
  return (prelabels?.objects ?? [])
    .toSorted((a, b) => Number(a.checked) - Number(b.checked) || (a.score ?? 0) - (b.score ?? 0))
    .map(({ id, label, box, mask }) => newShape({ label, box, mask, prelabel: id }));
}
