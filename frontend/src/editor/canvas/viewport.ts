import { clamp } from "../boxes";
import type { Box, Point, Size } from "../types";

const LARGEST_SCALE = 40;
const ROOM_AHEAD = 60; // on screen

/** Where the image lies in a view: screen = image * scale + offset. */
export class Viewport {
  x = 0;
  y = 0;
  scale = 1;
  screen: Size = { width: 1, height: 1 };
  image: Size = { width: 1, height: 1 };
  /** Until the person zooms or pans, the view is free to follow the window's size. */
  moved = false;

  toImage({ x, y }: Point): Point {
    return { x: (x - this.x) / this.scale, y: (y - this.y) / this.scale };
  }

  get middle(): Point {
    return this.toImage({ x: this.screen.width / 2, y: this.screen.height / 2 });
  }

  toScreen({ x, y }: Point): Point {
    return { x: x * this.scale + this.x, y: y * this.scale + this.y };
  }

  /** Pan just enough to keep a point in view, and clear of an edge beyond which the image goes on. */
  follow(point: Point): void {
    const { x, y } = this.toScreen(point);
    const shift = (at: number, place: number, length: number, view: number): number => {
      const [before, after] = [place, length - place].map((rest) => Math.min(rest * this.scale, ROOM_AHEAD));
      return clamp(at, before, view - after) - at;
    };
    const across = shift(x, point.x, this.image.width, this.screen.width);
    const down = shift(y, point.y, this.image.height, this.screen.height);
    if (across || down) this.pan(across, down);
  }

  fit(): void {
    this.frame([0, 0, this.image.width, this.image.height], 0.99);
  }

  /** Centre a box, filling this share of the view. */
  frame(box: Box, share: number): void {
    this.scale = Math.min(share * this.scaleToFit(box[2], box[3]), LARGEST_SCALE);
    this.centre(box);
    this.moved = false;
  }

  /** Bring a box into view, if none of it is. */
  reveal(box: Box): void {
    if (!this.shows(box)) this.centre(box);
  }

  shows([x, y, width, height]: Box): boolean {
    const from = this.toImage({ x: 0, y: 0 });
    const to = this.toImage({ x: this.screen.width, y: this.screen.height });
    return x < to.x && y < to.y && x + width > from.x && y + height > from.y;
  }

  /** The image always reaches the middle of the view, so that it cannot be lost. */
  pan(x: number, y: number): void {
    const { screen, image, scale } = this;
    this.x = clamp(this.x + x, screen.width / 2 - image.width * scale, screen.width / 2);
    this.y = clamp(this.y + y, screen.height / 2 - image.height * scale, screen.height / 2);
    this.moved = true;
  }

  zoom(factor: number, about: Point = { x: this.screen.width / 2, y: this.screen.height / 2 }): void {
    const fixed = this.toImage(about);
    const smallest = this.scaleToFit(this.image.width, this.image.height) / 2;
    this.scale = clamp(this.scale * factor, smallest, LARGEST_SCALE);
    this.pan(about.x - fixed.x * this.scale - this.x, about.y - fixed.y * this.scale - this.y);
  }

  private centre([x, y, width, height]: Box): void {
    this.x = this.screen.width / 2 - (x + width / 2) * this.scale;
    this.y = this.screen.height / 2 - (y + height / 2) * this.scale;
  }

  private scaleToFit(width: number, height: number): number {
    return Math.min(this.screen.width / width, this.screen.height / height);
  }
}
