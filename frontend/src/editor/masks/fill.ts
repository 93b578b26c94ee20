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

/** Clockwise rings add and anticlockwise ones take away, so parts that are dragged over each other join up. */
export function fillRings(size: Size, rings: readonly (readonly Point[])[]): Mask {
  const crossings = new Map<number, [y: number, turn: number][]>();
  for (const ring of rings) {
    ring.forEach((from, i) => {
      const to = ring[(i + 1) % ring.length];
      for (let x = Math.ceil(Math.min(from.x, to.x) - 0.5) + 0.5; x < Math.max(from.x, to.x); x++) {
        const column = crossings.get(x) ?? [];
        column.push([from.y + ((x - from.x) / (to.x - from.x)) * (to.y - from.y), Math.sign(to.x - from.x)]);
        crossings.set(x, column);
      }
    });
  }
  return fill(size, Math.min(...crossings.keys()), Math.max(...crossings.keys()), (x) => {
    const heights: number[] = [];
    let depth = 0;
    for (const [y, turn] of crossings.get(x)?.sort((a, b) => a[0] - b[0]) ?? []) {
      depth += turn;
      if (depth > 0 !== (heights.length % 2 === 1)) heights.push(y);
    }
    return heights;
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
