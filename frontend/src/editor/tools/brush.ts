import { fillStroke } from "../masks/fill";
import { subtract, union } from "../masks/mask";
import { encode } from "../masks/rle";
import { withMask } from "../shapes";
import type { Editor } from "../state/editor";
import { commitMask, maskOf } from "./masking";
import type { Drag, Pointer, Tool } from "./tool";

/** The brush paints on the selected pig, or starts a new one; the eraser needs one selected. */
export class BrushTool implements Tool {
  constructor(private readonly editor: Editor) {}

  press(start: Pointer): Drag | undefined {
    const { editor } = this;
    const erasing = editor.tool === "eraser";
    const image = editor.draft?.frame;
    const shape = editor.selected ?? (erasing ? undefined : editor.newShape());
    if (!image || !shape) return undefined;
    let mask = maskOf(shape, image);
    let last = start;
    const move = (pointer: Pointer): void => {
      mask = (erasing ? subtract : union)(mask, fillStroke(image, last, pointer, editor.brushRadius));
      last = pointer;
      editor.preview = withMask(shape, mask) ?? { ...shape, mask: encode(mask) };
    };
    move(start);
    return { move, end: () => commitMask(editor, shape, mask), cancel() {} };
  }

  cursor(): string {
    return "crosshair";
  }
}
