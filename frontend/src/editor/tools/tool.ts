import { distance } from "../boxes";
import type { Point } from "../types";

export const MOUSE_REACH = 9; // on screen

/** A place in the image, with what is known of the pointer there. */
export interface Pointer extends Point {
  /** Screen pixels to one image pixel. */
  scale: number;
  /** How near counts as a hit, in image pixels: a finger is blunter than a mouse. */
  reach: number;
  /** Shift is held, or it is the right button. */
  contrary: boolean;
  magnified: boolean;
  /** It was put here by key, so even a tiny move is meant. */
  deliberate?: boolean;
}

/** Whether a press has become a drag, rather than a hand shaking within this share of its reach. */
export function hasLeft(start: Pointer, pointer: Pointer, share: number): boolean {
  return pointer.deliberate === true || distance(start, pointer) > start.reach * share;
}

export interface Drag {
  move(pointer: Pointer): void;
  end(): void;
  /** Leave no trace: a second finger came down, or Escape was pressed. */
  cancel(): void;
}

export interface Tool {
  /** Without a drag in return, the press pans the image. */
  press(pointer: Pointer): Drag | undefined;
  /** A press that it did not take and that did not pan. Unless this returns true, that selects. */
  tap?(pointer: Pointer): boolean;
  /** The pointer has moved with nothing pressed. */
  hover?(pointer: Pointer): void;
  cursor(pointer: Pointer): string;
}
