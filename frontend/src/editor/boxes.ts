import type { Box, Point, Size } from "./types";

/** Which edges a handle moves: -1 the left or top, 1 the right or bottom, 0 neither. */
export type Grip = readonly [x: number, y: number];

export function clamp(value: number, low: number, high: number): number {
  return Math.min(Math.max(value, low), high);
}

/** The whole-pixel box between two corners, inside the image and never empty. */
export function boxBetween(first: Point, second: Point, image: Size): Box {
  const span = (a: number, b: number, limit: number): [number, number] => {
    const start = clamp(Math.round(Math.min(a, b)), 0, limit - 1);
    return [start, clamp(Math.round(Math.max(a, b)), start + 1, limit) - start];
  };
  const [x, width] = span(first.x, second.x, image.width);
  const [y, height] = span(first.y, second.y, image.height);
  return [x, y, width, height];
}

export function moveBox([x, y, width, height]: Box, by: Point, image: Size): Box {
  return [
    clamp(x + Math.round(by.x), 0, image.width - width),
    clamp(y + Math.round(by.y), 0, image.height - height),
    width,
    height,
  ];
}

export function resizeBox([x, y, width, height]: Box, [gripX, gripY]: Grip, by: Point, image: Size): Box {
  return boxBetween(
    { x: x + (gripX < 0 ? by.x : 0), y: y + (gripY < 0 ? by.y : 0) },
    { x: x + width + (gripX > 0 ? by.x : 0), y: y + height + (gripY > 0 ? by.y : 0) },
    image,
  );
}

export function boxContains([x, y, width, height]: Box, point: Point, margin = 0): boolean {
  return (
    point.x >= x - margin && point.y >= y - margin && point.x <= x + width + margin && point.y <= y + height + margin
  );
}

export function sameBox(first: Box, second: Box): boolean {
  return first.every((value, i) => value === second[i]);
}

export function boxesOverlap([x, y, width, height]: Box, other: Box): boolean {
  return x < other[0] + other[2] && y < other[1] + other[3] && other[0] < x + width && other[1] < y + height;
}

export function clampPoint({ x, y }: Point, image: Size): Point {
  return { x: clamp(x, 0, image.width), y: clamp(y, 0, image.height) };
}

/** The pixel of the image that is nearest to a point. */
export function pixelAt({ x, y }: Point, image: Size): [x: number, y: number] {
  return [clamp(Math.floor(x), 0, image.width - 1), clamp(Math.floor(y), 0, image.height - 1)];
}

export function distance(first: Point, second: Point): number {
  return Math.hypot(first.x - second.x, first.y - second.y);
}

export const HANDLE_SIZE = 8; // on screen
export const HANDLE_OFFSET = 8; // from the box to a handle's centre, so that no handle covers the eye
const ROOM_FOR_EDGE_HANDLES = 36;

export function handles([x, y, width, height]: Box, scale: number): { grip: Grip; at: Point }[] {
  const roomy = Math.min(width, height) * scale >= ROOM_FOR_EDGE_HANDLES;
  const along = (start: number, length: number, side: number): number =>
    start + length / 2 + side * (length / 2 + HANDLE_OFFSET / scale);
  return [-1, 0, 1]
    .flatMap((gripX) => [-1, 0, 1].map((gripY): Grip => [gripX, gripY]))
    .filter(([gripX, gripY]) => (roomy ? gripX || gripY : gripX && gripY))
    .map((grip) => ({ grip, at: { x: along(x, width, grip[0]), y: along(y, height, grip[1]) } }));
}
