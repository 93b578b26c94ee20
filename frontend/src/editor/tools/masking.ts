import { emptyMask, type Mask } from "../masks/mask";
import { decode } from "../masks/rle";
import { withMask } from "../shapes";
import type { Editor } from "../state/editor";
import type { Shape, Size } from "../types";

export function maskOf(shape: Shape, image: Size): Mask {
  return shape.mask ? decode(shape.mask) : emptyMask(image);
}

/** Give a shape new pixels. One left with none is deleted, and one left as it was stays untouched. */
export function commitMask(editor: Editor, shape: Shape, mask: Mask): void {
  const changed = withMask(shape, mask);
  if (changed?.mask?.counts === shape.mask?.counts) return;
  if (changed) editor.put(changed);
  else editor.remove(shape);
}
