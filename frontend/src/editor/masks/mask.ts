import type { Box, Point, Size } from "../types";

/**
 * A mask as the places where it starts and stops, counting pixels down each column in turn as COCO does.
 * Work on it costs in proportion to its outline, whatever the size of the image.
 */
export interface Mask extends Size {
  /** Strictly ascending: start, stop, start, stop… A stop is the first pixel outside. */
  readonly edges: readonly number[];
}

export function emptyMask({ width, height }: Size): Mask {
  return { width, height, edges: [] };
}

/** Add a run that starts at or after the last one's end, joining the two if they touch. */
export function appendRun(edges: number[], start: number, stop: number): void {
  if (stop <= start) return;
  if (edges.at(-1) === start) edges[edges.length - 1] = stop;
  else edges.push(start, stop);
}

type Rule = (inFirst: boolean, inSecond: boolean) => boolean;

function combine(first: readonly number[], second: readonly number[], rule: Rule): number[] {
  const edges: number[] = [];
  let [i, j] = [0, 0];
  while (i < first.length || j < second.length) {
    const place = Math.min(first[i] ?? Infinity, second[j] ?? Infinity);
    if (first[i] === place) i++;
    if (second[j] === place) j++;
    if (rule(i % 2 === 1, j % 2 === 1) !== (edges.length % 2 === 1)) edges.push(place);
  }
  return edges;
}

export function edgesWithout(first: readonly number[], second: readonly number[]): number[] {
  return combine(first, second, (inFirst, inSecond) => inFirst && !inSecond);
}

export function union(first: Mask, second: Mask): Mask {
  return { ...first, edges: combine(first.edges, second.edges, (inFirst, inSecond) => inFirst || inSecond) };
}

export function subtract(first: Mask, second: Mask): Mask {
  return { ...first, edges: edgesWithout(first.edges, second.edges) };
}

export function intersect(first: Mask, second: Mask): Mask {
  return { ...first, edges: combine(first.edges, second.edges, (inFirst, inSecond) => inFirst && inSecond) };
}

export function contains({ width, height, edges }: Mask, { x, y }: Point): boolean {
  if (x < 0 || y < 0 || x >= width || y >= height) return false;
  const place = Math.floor(x) * height + Math.floor(y);
  return edges.findLastIndex((edge) => edge <= place) % 2 === 0;
}

/** For each column that the mask touches, from left to right, the rows where it starts and stops. */
export function columns({ height, edges }: Mask): Map<number, number[]> {
  const found = new Map<number, number[]>();
  for (let i = 0; i < edges.length; i += 2) {
    for (let x = Math.floor(edges[i] / height); x * height < edges[i + 1]; x++) {
      const rows = found.get(x) ?? [];
      rows.push(Math.max(edges[i] - x * height, 0), Math.min(edges[i + 1] - x * height, height));
      found.set(x, rows);
    }
  }
  return found;
}

export function boundingBox(mask: Mask): Box | null {
  let [left, top, right, bottom] = [Infinity, Infinity, 0, 0];
  for (const [x, rows] of columns(mask)) {
    left = Math.min(left, x);
    right = x + 1;
    top = Math.min(top, rows[0]);
    bottom = Math.max(bottom, rows[rows.length - 1]);
  }
  return right ? [left, top, right - left, bottom - top] : null;
}
