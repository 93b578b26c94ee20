import simplify from "simplify-js";
import { outline } from "../masks/outline";
import { decode } from "../masks/rle";
import type { Point, Rle, Shapes } from "../types";

const EXACT_FROM_SCALE = 2.5; // below it single pixels do not show, and their steps only slow the drawing

const exactPaths = new WeakMap<Rle, Path2D>();
const smoothPaths = new WeakMap<Rle, Path2D>();

export function outlinePath(mask: Rle, scale: number): Path2D {
  const exact = scale >= EXACT_FROM_SCALE;
  const paths = exact ? exactPaths : smoothPaths;
  let path = paths.get(mask);
  if (!path) {
    const rings = outline(decode(mask));
    path = toPath(exact ? rings : rings.map((ring) => simplify(ring, 0.9, true)));
    paths.set(mask, path);
  }
  return path;
}

export function prepareOutlines(shapes: Shapes): void {
  for (const { mask } of shapes) if (mask) outlinePath(mask, 1);
}

function toPath(rings: Point[][]): Path2D {
  const path = new Path2D();
  for (const [first, ...rest] of rings) {
    path.moveTo(first.x, first.y);
    for (const { x, y } of rest) path.lineTo(x, y);
    path.closePath();
  }
  return path;
}
