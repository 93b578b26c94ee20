/** Any mask as polygons with few corners. Between corners that nobody has touched, the exact outline is kept. */
import simplify from "simplify-js";
import { clamp, distance } from "../boxes";
import type { Point, Size } from "../types";
import { fillRings } from "./fill";
import type { Mask } from "./mask";
import { outline } from "./outline";

const TOLERANCE = 2; // pixels by which the outline may stray between two corners

export interface Corner extends Point {
  /** The outline's steps from here to the next corner. */
  readonly trail: readonly Point[];
}

export type Rings = readonly (readonly Corner[])[];

export interface Place {
  ring: number;
  index: number;
}

export function cornersOf(mask: Mask): Rings {
  return outline(mask).map((steps) => {
    const few = simplify([...steps, steps[0]], TOLERANCE, true).slice(0, -1);
    const kept = new Set(few.length < 3 ? steps : few);
    const ring: (Point & { trail: Point[] })[] = [];
    for (const step of steps) {
      if (kept.has(step)) ring.push({ ...step, trail: [] });
      else ring[ring.length - 1].trail.push(step);
    }
    return ring;
  });
}

export function fillCorners(size: Size, rings: Rings): Mask {
  return fillRings(
    size,
    rings.map((ring) => ring.flatMap((corner) => [corner, ...corner.trail])),
  );
}

/** Take out `count` corners at a place and put these in, with straight lines to their neighbours. */
export function spliceCorners(rings: Rings, { ring, index }: Place, count: 0 | 1, ...points: Point[]): Rings {
  const before = (index || rings[ring].length) - 1;
  const corners = rings[ring]
    .with(before, { ...rings[ring][before], trail: [] })
    .toSpliced(index, count, ...points.map(({ x, y }) => ({ x, y, trail: [] })));
  return rings.with(ring, corners);
}

export function cornerNear(rings: Rings, point: Point, reach: number): Place | undefined {
  return nearest(rings, reach, (corner) => distance(corner, point));
}

/** Where a new corner would go, for a point beside the line between two. */
export function sideNear(rings: Rings, point: Point, reach: number): Place | undefined {
  return nearest(rings, reach, (to, from) => {
    const [across, down] = [to.x - from.x, to.y - from.y];
    const along = ((point.x - from.x) * across + (point.y - from.y) * down) / (across ** 2 + down ** 2 || 1);
    const share = clamp(along, 0, 1);
    return distance(point, { x: from.x + share * across, y: from.y + share * down });
  });
}

function nearest(rings: Rings, reach: number, measure: (corner: Point, before: Point) => number): Place | undefined {
  let found: Place | undefined;
  rings.forEach((corners, ring) =>
    corners.forEach((corner, index) => {
      const gap = measure(corner, corners[(index || corners.length) - 1]);
      if (gap <= reach) [found, reach] = [{ ring, index }, gap];
    }),
  );
  return found;
}
