import type { Point } from "../types";
import { columns, edgesWithout, type Mask } from "./mask";

/** Closed rings along the pixels' borders: clockwise round each part, anticlockwise round each hole. */
export function outline(mask: Mask): Point[][] {
  const stride = mask.height + 1;
  const steps = borderSteps(mask, stride);
  const rings: Point[][] = [];
  for (const [start, ways] of steps) {
    while (ways.length) {
      const ring: Point[] = [];
      let corner = start;
      do {
        ring.push({ x: Math.floor(corner / stride), y: corner % stride });
        corner = steps.get(corner)?.pop() ?? start;
      } while (corner !== start);
      rings.push(ring);
    }
  }
  return rings;
}

/** From each corner on the border, numbered `x * stride + y`, the corners that follow it. */
function borderSteps(mask: Mask, stride: number): Map<number, number[]> {
  const steps = new Map<number, number[]>();
  const step = (from: number, to: number): void => {
    if (!steps.get(from)?.push(to)) steps.set(from, [to]);
  };
  const all = columns(mask);
  for (const [x, rows] of all) {
    const [left, right] = [x * stride, (x + 1) * stride];
    eachRun(rows, (top, bottom) => {
      step(left + top, right + top);
      step(right + bottom, left + bottom);
    });
    eachRun(edgesWithout(rows, all.get(x - 1) ?? []), (top, bottom) => step(left + bottom, left + top));
    eachRun(edgesWithout(rows, all.get(x + 1) ?? []), (top, bottom) => step(right + top, right + bottom));
  }
  return steps;
}

function eachRun(rows: number[], visit: (top: number, bottom: number) => void): void {
  for (let i = 0; i < rows.length; i += 2) visit(rows[i], rows[i + 1]);
}
