import { emptyMask, type Mask, subtract, union } from "../masks/mask";
import { decode, encode } from "../masks/rle";
import { withMask } from "../shapes";
import type { Editor } from "../state/editor";
import type { Shape, Size } from "../types";

export function maskOf(shape: Shape, image: Size): Mask {
  return shape.mask ? decode(shape.mask) : emptyMask(image);
}

/** Makes what takes other pigs' pixels out of an edit to this shape, if the person wants masks kept apart. */
export function fenceFor(editor: Editor, shape: Shape, image: Size): (mask: Mask) => Mask {
  if (!editor.settings.values.keepApart) return (mask) => mask;
  const others = editor.shapes.filter(({ id }) => id !== shape.id).map((other) => maskOf(other, image));
  const taken = subtract(others.reduce(union, emptyMask(image)), maskOf(shape, image));
  return (mask) => subtract(mask, taken);
}

/** The shape as it is shown during a drag, even with no pixels left. */
export function previewOf(shape: Shape, mask: Mask): Shape {
  return withMask(shape, mask) ?? { ...shape, mask: encode(mask) };
}

/** Give a shape new pixels. One left with none is deleted, and one left as it was stays untouched. */
export function commitMask(editor: Editor, shape: Shape, mask: Mask): void {
  const changed = withMask(shape, mask);
  if (changed?.mask?.counts === shape.mask?.counts) return;
  if (changed) editor.put(changed);
  else editor.remove(shape);
}
