import { fillStroke } from "../masks/fill";
import { subtract, union } from "../masks/mask";
import type { Editor } from "../state/editor";
import { commitMask, fenceFor, maskOf, previewOf } from "./masking";
import type { Drag, Pointer, Tool } from "./tool";

/** The brush paints on the selected pig, or starts a new one; the eraser needs one selected. */
export class BrushTool implements Tool {
  constructor(private readonly editor: Editor) {}

  press(start: Pointer): Drag | undefined {
    const { editor } = this;
    const erasing = editor.tool === "eraser";
    const image = editor.draft?.frame;
    const shape = editor.selected ?? (erasing ? undefined : editor.newShape());
    if (!image || !shape || !editor.canChange(shape)) return undefined;
    const fence = fenceFor(editor, shape, image);
    let mask = maskOf(shape, image);
    let last = start;
    const move = (pointer: Pointer): void => {
      const stroke = fillStroke(image, last, pointer, editor.brushRadius);
      mask = erasing ? subtract(mask, stroke) : union(mask, fence(stroke));
      last = pointer;
      editor.preview = previewOf(shape, mask);
    };
    move(start);
    return { move, end: () => commitMask(editor, shape, mask), cancel() {} };
  }

  cursor(): string {
    return "crosshair";
  }
}
