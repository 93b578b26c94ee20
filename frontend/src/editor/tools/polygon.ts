import { distance } from "../boxes";
import { fillPolygon } from "../masks/fill";
import { subtract, union } from "../masks/mask";
import type { Editor } from "../state/editor";
import type { Point } from "../types";
import { commitMask, maskOf } from "./masking";
import type { Drag, Pointer, Tool } from "./tool";

/** An outline, clicked or traced: a new pig, another part of the selected one, or a piece cut out of it. */
export class PolygonTool implements Tool {
  corners: Point[] = [];

  constructor(private readonly editor: Editor) {}

  press(start: Pointer): Drag | undefined {
    if (this.editor.tool !== "polygon" && !this.editor.selected) return undefined;
    const before = this.corners;
    if (this.closesAt(start)) return { move() {}, end: () => this.close(), cancel() {} };
    this.corners = [...before, start];
    return {
      move: (pointer) => {
        if (distance(pointer, this.corners.at(-1) ?? start) > pointer.reach) this.corners.push(pointer);
      },
      end() {},
      cancel: () => (this.corners = before),
    };
  }

  cursor(pointer: Pointer): string {
    return this.closesAt(pointer) ? "pointer" : "crosshair";
  }

  close(): void {
    const { editor, corners } = this;
    this.corners = [];
    const image = editor.draft?.frame;
    const shape = editor.tool === "polygon" ? editor.newShape() : editor.selected;
    if (!image || !shape || corners.length < 3) return;
    const combine = editor.tool === "cut" ? subtract : union;
    commitMask(editor, shape, combine(maskOf(shape, image), fillPolygon(image, corners)));
  }

  /** On the first corner, or on the last one again, which is what a double click does. */
  private closesAt(pointer: Pointer): boolean {
    const { corners } = this;
    if (corners.length < 3) return false;
    const last = corners[corners.length - 1];
    return distance(corners[0], pointer) <= pointer.reach || distance(last, pointer) <= pointer.reach / 3;
  }
}
