import { boxContains, distance, pixelAt } from "../boxes";
import { shapeAt, tagOf } from "../shapes";
import type { Editor } from "../state/editor";
import type { Pointer, Tool } from "./tool";

/** Marks where a pig's tag is. A tap on the mark takes it away. */
export class TagTool implements Tool {
  constructor(private readonly editor: Editor) {}

  press(): undefined {}

  tap(pointer: Pointer): boolean {
    const { editor } = this;
    const { selected, draft } = editor;
    // An ear often sticks out of its mask, and over a neighbour's.
    const nearSelected = selected && boxContains(selected.box, pointer, 2 * pointer.reach);
    const shape = nearSelected ? selected : shapeAt(editor.shown, pointer, 0);
    if (!shape || !draft || !editor.canChange(shape)) return false;
    const mark = tagOf(shape);
    const again = mark && distance(mark, pointer) <= pointer.reach;
    draft.heads.delete(shape.id);
    editor.put({ ...shape, tag_point: again ? null : pixelAt(pointer, draft.frame) });
    editor.tool = "select";
    return true;
  }

  cursor(): string {
    return "crosshair";
  }
}
