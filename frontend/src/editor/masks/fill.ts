/** Figures turned into masks. A pixel belongs to a figure when its centre does. */
import type { Point, Size } from "../types";
import { appendRun, type Mask, union } from "./mask";

/** `crossings` gives, in ascending order, the heights at which a vertical line enters and leaves the figure. */
function fill({ width, height }: Size, left: number, right: number, crossings: (x: number) => number[]): Mask {
  const edges: number[] = [];
  for (let x = Math.max(Math.floor(left), 0); x < Math.min(right, width); x++) {
    const rows = crossings(x + 0.5).map((y) => Math.min(Math.max(Math.ceil(y - 0.5), 0), height));
    for (let i = 0; i < rows.length; i += 2) appendRun(edges, x * height + rows[i], x * height + rows[i + 1]);
  }
  return { width, height, edges };
}

export function fillPolygon(size: Size, corners: readonly Point[]): Mask {
  const xs = corners.map((corner) => corner.x);
  return fill(size, Math.min(...xs), Math.max(...xs), (x) => {
    const heights: number[] = [];
    corners.forEach((from, i) => {
      const to = corners[(i + 1) % corners.length];
      if (from.x <= x !== to.x <= x) heights.push(from.y + ((x - from.x) / (to.x - from.x)) * (to.y - from.y));
    });
    return heights.sort((a, b) => a - b);
  });
}

function fillDisc(size: Size, centre: Point, radius: number): Mask {
  return fill(size, centre.x - radius, centre.x + radius, (x) => {
    const reach = Math.sqrt(Math.max(radius ** 2 - (x - centre.x) ** 2, 0));
    return [centre.y - reach, centre.y + reach];
  });
}

/** What a round brush covers on its way from one point to another. */
export function fillStroke(size: Size, from: Point, to: Point, radius: number): Mask {
  const angle = Math.atan2(to.y - from.y, to.x - from.x);
  const beside = ({ x, y }: Point, side: number): Point => ({
    x: x - side * radius * Math.sin(angle),
    y: y + side * radius * Math.cos(angle),
  });
  const band = fillPolygon(size, [beside(from, 1), beside(to, 1), beside(to, -1), beside(from, -1)]);
  return union(band, union(fillDisc(size, from, radius), fillDisc(size, to, radius)));
}
