import type { Point } from "../types";

/** A place in the image, with what is known of the pointer there. */
export interface Pointer extends Point {
  /** Screen pixels to one image pixel. */
  scale: number;
  /** How near counts as a hit, in image pixels: a finger is blunter than a mouse. */
  reach: number;
  /** Shift is held, or it is the right button. */
  contrary: boolean;
  magnified: boolean;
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
  cursor(pointer: Pointer): string;
}
