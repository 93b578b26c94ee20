import { distance } from "../boxes";
import { MOUSE_REACH, type Pointer } from "../tools/tool";
import type { Toolbox } from "../tools/toolbox";
import type { Point } from "../types";
import type { Viewport } from "./viewport";

const FINGER_REACH = 20;
const TAP_TRAVEL = 6;
const [MIDDLE_BUTTON, RIGHT_BUTTON] = [1, 2];

/** Mouse, pen and fingers on one view: the first goes to the tool or pans, and two fingers pinch. */
export class Gestures {
  /** Where the pointer is, while it is over this view. */
  hover: Pointer | null = null;
  private readonly down = new Map<number, Point>();
  private mode: "tool" | "pan" | "pen" = "pan";
  private travel = 0;

  constructor(
    private readonly element: HTMLElement,
    private readonly viewport: Viewport,
    private readonly toolbox: Toolbox,
    private readonly magnified: boolean,
    changed: () => void,
  ) {
    const on = <Name extends keyof HTMLElementEventMap>(
      name: Name,
      handle: (event: HTMLElementEventMap[Name]) => void,
    ): void =>
      element.addEventListener(name, (event) => {
        handle(event);
        changed();
      });
    on("pointerdown", (event) => this.press(event));
    on("pointermove", (event) => this.move(event));
    on("pointerup", (event) => this.release(event, "end"));
    on("pointercancel", (event) => this.release(event, "cancel"));
    on("pointerleave", () => (this.hover = null));
    on("contextmenu", (event) => event.preventDefault());
    // Or Chromium takes a quick stroke for a fling, and spends the next tap, on a class's button, on stopping it.
    on("touchmove", (event) => event.cancelable && event.preventDefault());
    on("wheel", (event) => this.wheel(event));
  }

  private press(event: PointerEvent): void {
    // A palm resting beside the pen is not a second finger.
    if (this.down.size && this.mode === "pen") return;
    if (event.pointerType === "pen") this.down.clear();
    this.toolbox.release("cancel");
    this.element.setPointerCapture(event.pointerId);
    this.down.set(event.pointerId, this.onScreen(event));
    const plain = this.down.size === 1 && event.button === 0;
    const taken = plain && this.toolbox.press(this.inImage(event));
    this.mode = !taken ? "pan" : event.pointerType === "pen" ? "pen" : "tool";
    this.travel = this.down.size === 1 && event.button !== MIDDLE_BUTTON ? 0 : Infinity;
  }

  private move(event: PointerEvent): void {
    const [before, now] = [this.down.get(event.pointerId), this.onScreen(event)];
    if (before) {
      this.down.set(event.pointerId, now);
      if (this.mode === "pan") this.panOrPinch(before, now);
      else this.toolbox.move(this.inImage(event));
    }
    this.hover = this.inImage(event);
    if (before || this.toolbox.dragging) return;
    this.element.style.cursor = this.toolbox.cursor(this.hover);
    this.toolbox.hover(this.hover);
  }

  private panOrPinch(before: Point, now: Point): void {
    this.travel += distance(before, now);
    if (this.travel < TAP_TRAVEL) return;
    const other = [...this.down.values()].find((point) => point !== now);
    const share = other ? 0.5 : 1;
    this.viewport.pan((now.x - before.x) * share, (now.y - before.y) * share);
    if (!other) return;
    const middle = { x: (now.x + other.x) / 2, y: (now.y + other.y) / 2 };
    this.viewport.zoom(distance(now, other) / Math.max(distance(before, other), 1), middle);
  }

  private release(event: PointerEvent, outcome: "end" | "cancel"): void {
    if (!this.down.delete(event.pointerId)) return;
    if (this.mode !== "pan") this.toolbox.release(outcome);
    else if (outcome === "end" && this.travel < TAP_TRAVEL) this.toolbox.tap(this.inImage(event));
  }

  private wheel(event: WheelEvent): void {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    // A touchpad's pinch arrives as small steps of the wheel with Ctrl held.
    const speed = event.ctrlKey && Math.abs(pixels) < 50 ? 0.01 : 0.002;
    this.viewport.zoom(Math.exp(-pixels * speed), this.onScreen(event));
  }

  private onScreen({ clientX, clientY }: MouseEvent): Point {
    const { left, top } = this.element.getBoundingClientRect();
    return { x: clientX - left, y: clientY - top };
  }

  private inImage(event: PointerEvent): Pointer {
    const { scale } = this.viewport;
    const reach = (event.pointerType === "touch" ? FINGER_REACH : MOUSE_REACH) / scale;
    const contrary = event.shiftKey || event.button === RIGHT_BUTTON;
    return { ...this.viewport.toImage(this.onScreen(event)), scale, reach, contrary, magnified: this.magnified };
  }
}
