import { boxesOverlap } from "../boxes";
import { isFromHormones, newShape } from "../shapes";
import type { Shapes } from "../types";
import type { Draft } from "./draft";
import type { Editor } from "./editor";

/** Copies of an earlier frame's boxes, but for those in whose place there is one already. */
export function carriedBoxes({ draft, shapes, threshold }: Editor, from: Draft): Shapes {
  if (draft?.frame.width !== from.frame.width || draft.frame.height !== from.frame.height) return [];
  // A stall's camera sees the eye in the same place whichever sow stands there, but a stage is hers alone.
  const sameSow = draft.frame.pig !== null && draft.frame.pig === from.frame.pig;
  return from.shapes
    .filter((shape) => !from.isWeak(shape, threshold) && !shapes.some(({ box }) => boxesOverlap(box, shape.box)))
    .map((shape) => {
      const { box, side, label, pig } = shape;
      return newShape({ box, side, ...(sameSow ? { label, pig, from_hormones: isFromHormones(shape) } : {}) });
    });
}
