import { boxContains, distance, type Grip, handles, moveBox, resizeBox, sameBox } from "../boxes";
import { shapeAt } from "../shapes";
import type { Editor } from "../state/editor";
import type { Shape, Size } from "../types";
import { type Drag, hasLeft, type Pointer, type Tool } from "./tool";

/** Picks shapes, and moves and resizes boxes. */
export class SelectTool implements Tool {
  constructor(private readonly editor: Editor) {}

  press(pointer: Pointer): Drag | undefined {
    const { editor } = this;
    const grip = this.gripAt(pointer);
    const shape = grip ? editor.selected : this.shapeAt(pointer);
    if (!shape || shape.mask || !editor.canChange(shape) || !editor.draft) return undefined;
    editor.select(shape);
    return this.drag(shape, grip, pointer, editor.draft.frame);
  }

  /** The place where a pig is tapped is magnified, though a marked tag comes first. */
  tap(pointer: Pointer): boolean {
    const { editor } = this;
    const shape = pointer.magnified ? editor.selected : this.shapeAt(pointer);
    if (shape?.mask && (shape === editor.selected || !shape.tag_point)) editor.draft?.heads.set(shape.id, pointer);
    editor.select(shape);
    return true;
  }

  cursor(pointer: Pointer): string {
    const grip = this.gripAt(pointer);
    if (grip) {
      const [x, y] = grip;
      return `${x === 0 ? "ns" : y === 0 ? "ew" : x === y ? "nwse" : "nesw"}-resize`;
    }
    const shape = this.shapeAt(pointer);
    if (!shape) return "grab";
    return shape.mask || !this.editor.canChange(shape) ? "pointer" : "move";
  }

  private shapeAt(pointer: Pointer): Shape | undefined {
    return shapeAt(this.editor.shown, pointer, pointer.reach / 2);
  }

  private gripAt(pointer: Pointer): Grip | undefined {
    const { target } = this.editor;
    if (!target || target.mask || boxContains(target.box, pointer)) return undefined;
    return handles(target.box, pointer.scale)
      .filter(({ at }) => distance(at, pointer) <= pointer.reach)
      .sort((a, b) => distance(a.at, pointer) - distance(b.at, pointer))[0]?.grip;
  }

  private drag(shape: Shape, grip: Grip | undefined, start: Pointer, image: Size): Drag {
    const { editor } = this;
    return {
      move(pointer) {
        // A hand that shakes while selecting must not shift the box.
        if (!editor.preview && !hasLeft(start, pointer, 1 / 3)) return;
        const by = { x: pointer.x - start.x, y: pointer.y - start.y };
        const box = grip ? resizeBox(shape.box, grip, by, image) : moveBox(shape.box, by, image);
        editor.preview = { ...shape, box };
      },
      end() {
        if (editor.preview && !sameBox(editor.preview.box, shape.box)) editor.put(editor.preview);
      },
      cancel() {},
    };
  }
}
