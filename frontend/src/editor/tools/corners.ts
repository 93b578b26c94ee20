import { clampPoint } from "../boxes";
import { cornerNear, cornersOf, fillCorners, type Place, type Rings, sideNear, spliceCorners } from "../masks/corners";
import type { Mask } from "../masks/mask";
import { decode } from "../masks/rle";
import type { Editor } from "../state/editor";
import type { Point, Rle, Shape } from "../types";
import { fenceFor, previewOf } from "./masking";
import { type Drag, hasLeft, type Pointer, type Tool } from "./tool";

/** Moves, adds and deletes corners of the selected mask, however that was made. */
export class CornersTool implements Tool {
  /** Kept for each mask that is made here, so that corners stay where they were put, through undo too. */
  private readonly known = new WeakMap<Rle, Rings>();
  private touched: { rings: Rings; place: Place } | undefined;

  constructor(private readonly editor: Editor) {}

  get rings(): Rings {
    const mask = this.editor.tool === "corners" && (this.editor.preview ?? this.editor.target)?.mask;
    if (!mask) return [];
    const rings = this.known.get(mask) ?? cornersOf(decode(mask));
    this.known.set(mask, rings);
    return rings;
  }

  /** The corner that was touched last, which Delete takes out. */
  get current(): Point | undefined {
    const { touched } = this;
    return touched?.rings === this.rings ? touched.rings[touched.place.ring][touched.place.index] : undefined;
  }

  press(start: Pointer): Drag | undefined {
    const { editor, rings } = this;
    const [shape, image] = [editor.target, editor.draft?.frame];
    const corner = cornerNear(rings, start, start.reach);
    const place = corner ?? sideNear(rings, start, start.reach);
    if (!shape || !image || !place) return undefined;
    const from = corner ? rings[place.ring][place.index] : start;
    const fence = fenceFor(editor, shape, image);
    this.touched = corner && { rings, place };
    return {
      move: (pointer) => {
        if (!editor.preview && !hasLeft(start, pointer, 1 / 3)) return;
        const to = clampPoint({ x: from.x + pointer.x - start.x, y: from.y + pointer.y - start.y }, image);
        this.touched = { rings: spliceCorners(rings, place, corner ? 1 : 0, to), place };
        editor.preview = this.reshape(shape, fillCorners(image, this.touched.rings), this.touched.rings, fence);
      },
      end: () => editor.preview && this.commit(shape, editor.preview),
      cancel() {},
    };
  }

  cursor(pointer: Pointer): string {
    if (cornerNear(this.rings, pointer, pointer.reach)) return "move";
    return sideNear(this.rings, pointer, pointer.reach) ? "copy" : "grab";
  }

  deleteCurrent(): void {
    const { editor, touched } = this;
    const [shape, image] = [editor.target, editor.draft?.frame];
    if (!shape || !image || !touched) return;
    const rings = spliceCorners(touched.rings, touched.place, 1);
    this.commit(shape, this.reshape(shape, fillCorners(image, rings), rings, fenceFor(editor, shape, image)));
  }

  private reshape(shape: Shape, mask: Mask, rings: Rings, fence: (mask: Mask) => Mask): Shape {
    const allowed = fence(mask);
    const reshaped = previewOf(shape, allowed);
    if (reshaped.mask && String(allowed.edges) === String(mask.edges)) this.known.set(reshaped.mask, rings);
    return reshaped;
  }

  private commit(shape: Shape, reshaped: Shape): void {
    if (reshaped.mask && decode(reshaped.mask).edges.length) this.editor.put(reshaped);
    else this.editor.remove(shape);
  }
}
