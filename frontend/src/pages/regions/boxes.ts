/** The geometry of a stall's region, in the pixels of the frame that it is drawn on. */

export type Point = [x: number, y: number];
export type Box = [x: number, y: number, width: number, height: number];

export const LEAST_SIDE = 8;

const clamp = (value: number, low: number, high: number): number => Math.round(Math.min(Math.max(value, low), high));

export function between(one: Point, other: Point, [width, height]: Point): Box {
  const left = clamp(Math.min(one[0], other[0]), 0, width);
  const top = clamp(Math.min(one[1], other[1]), 0, height);
  const right = clamp(Math.max(one[0], other[0]), 0, width);
  const bottom = clamp(Math.max(one[1], other[1]), 0, height);
  return [left, top, right - left, bottom - top];
}

export function moved([x, y, width, height]: Box, by: Point, size: Point): Box {
  return [clamp(x + by[0], 0, size[0] - width), clamp(y + by[1], 0, size[1] - height), width, height];
}

export function resized([x, y, width, height]: Box, by: Point, size: Point): Box {
  return [x, y, clamp(width + by[0], LEAST_SIDE, size[0] - x), clamp(height + by[1], LEAST_SIDE, size[1] - y)];
}

/** Stalls stand in a row, so after "A09" comes "A10". */
export function nextStall(last: string | undefined): string {
  const [, prefix, digits] = /^(.*?)(\d+)$/.exec(last ?? "") ?? [];
  return digits ? `${prefix ?? ""}${String(Number(digits) + 1).padStart(digits.length, "0")}` : "";
}
