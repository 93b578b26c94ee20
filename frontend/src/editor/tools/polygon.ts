import { distance } from "../boxes";
import { fillPolygon } from "../masks/fill";
import { contains, intersect, type Mask, subtract, union } from "../masks/mask";
import { tagOf, withMask } from "../shapes";
import type { Editor } from "../state/editor";
import type { Point, Shape } from "../types";
import { commitMask, fenceFor, maskOf } from "./masking";
import type { Drag, Pointer, Tool } from "./tool";

/** An outline, clicked or traced: a new pig, another part of the selected one, or a piece to cut or split off it. */
export class PolygonTool implements Tool {
  corners: Point[] = [];

  constructor(private readonly editor: Editor) {}

  press(start: Pointer): Drag | undefined {
    if (this.editor.tool !== "polygon" && !this.editor.target) return undefined;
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
    const shape = editor.tool === "polygon" ? editor.newShape() : editor.target;
    if (!image || !shape || corners.length < 3) return;
    const [mask, inside] = [maskOf(shape, image), fillPolygon(image, corners)];
    if (editor.tool === "split") this.split(shape, mask, inside);
    else if (editor.tool === "cut") commitMask(editor, shape, subtract(mask, inside));
    else commitMask(editor, shape, union(mask, fenceFor(editor, shape, image)(inside)));
  }

  /** What lies inside becomes a pig of its own, and takes the tag's mark along if that lies there too. */
  private split(shape: Shape, mask: Mask, inside: Mask): void {
    const { editor } = this;
    const tag = tagOf(shape);
    const [kept, taken] = tag && contains(inside, tag) ? [null, shape.tag_point] : [shape.tag_point, null];
    const rest = withMask({ ...shape, tag_point: kept }, subtract(mask, inside));
    const piece = withMask(editor.newShape({ label: "", tag_point: taken }), intersect(mask, inside));
    if (!rest || !piece) return;
    editor.putAll([rest, piece]);
    editor.select(piece);
    editor.tool = "select";
  }

  /** On the first corner, or on the last one again, which is what a double click does. */
  private closesAt(pointer: Pointer): boolean {
    const { corners } = this;
    if (corners.length < 3) return false;
    const last = corners[corners.length - 1];
    return distance(corners[0], pointer) <= pointer.reach || distance(last, pointer) <= pointer.reach / 3;
  }
}
