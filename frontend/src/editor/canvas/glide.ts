import { whenChanged } from "../../charts/when-changed";
import type { Viewport } from "./viewport";

const SETTLE_MS = 120;

/** While a zoom or pan goes on, slides a canvas along instead of having a crowd of shapes drawn for every step. */
export class Glide {
  private drawnAt = { x: 0, y: 0, scale: 1 };
  private timer: ReturnType<typeof setTimeout> | undefined;
  private readonly onContent = whenChanged();
  private readonly onView = whenChanged();
  private gliding = false;

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly settled: () => void,
  ) {
    canvas.style.transformOrigin = "0 0";
  }

  /** Calls `draw` unless the view is on the move and the content is the same. */
  follow({ x, y, scale }: Viewport, content: unknown[], draw: () => void): void {
    this.onView([x, y, scale], () => {
      this.gliding = this.timer !== undefined;
      clearTimeout(this.timer);
      this.timer = setTimeout(() => this.settle(), SETTLE_MS);
    });
    this.onContent(content, () => (this.gliding = false));
    if (this.gliding) {
      const ratio = scale / this.drawnAt.scale;
      const [across, down] = [x - ratio * this.drawnAt.x, y - ratio * this.drawnAt.y];
      this.canvas.style.transform = `translate(${across}px, ${down}px) scale(${ratio})`;
    } else {
      this.drawnAt = { x, y, scale };
      this.canvas.style.transform = "";
      draw();
    }
  }

  private settle(): void {
    if (this.gliding) this.settled();
    [this.gliding, this.timer] = [false, undefined];
  }
}
