import { boxBetween } from "../boxes";
import type { Editor } from "../state/editor";
import type { Drag, Pointer, Tool } from "./tool";

const SMALLEST_SIDE = 3; // in image pixels; anything less was a slip

export class BoxTool implements Tool {
  constructor(private readonly editor: Editor) {}

  press(start: Pointer): Drag | undefined {
    const { editor } = this;
    const image = editor.draft?.frame;
    if (!image) return undefined;
    const shape = editor.newShape();
    return {
      move(pointer) {
        editor.preview = { ...shape, box: boxBetween(start, pointer, image) };
      },
      end() {
        const drawn = editor.preview;
        if (!drawn || Math.min(drawn.box[2], drawn.box[3]) < SMALLEST_SIDE) return;
        editor.put(drawn);
        editor.tool = "select";
      },
      cancel() {},
    };
  }

  cursor(): string {
    return "crosshair";
  }
}
