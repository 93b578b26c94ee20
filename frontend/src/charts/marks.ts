import uPlot from "uplot";
import type { TimeAxis } from "./axis";
import { colour } from "./colours";
import { drawMarker } from "./markers";
import { hideTip, showTip, type Tip } from "./tooltip";

const REACH = 16;
const CLICK_TRAVEL = 5;

export interface Mark {
  time: number;
  value: number;
  tip(): Tip;
  url?: string;
}

/** Let a plot's marks, given in time order, be pointed at, stepped through with the arrow keys, and opened. */
export function exploreMarks(plot: uPlot, axis: TimeAxis, marks: Mark[], name: string): void {
  const { over } = plot;
  const ring = Object.assign(over.appendChild(document.createElement("div")), {
    className: "chart-ring",
    hidden: true,
  });
  const place = ({ time, value }: Mark): [number, number] => [plot.valToPos(time, "x"), plot.valToPos(value, "y")];
  let current: Mark | undefined;
  let pressed = { x: 0, onCurrent: false };

  function point(mark: Mark | undefined): void {
    current = mark;
    ring.hidden = !mark;
    over.classList.toggle("on-link", Boolean(mark?.url));
    if (!mark) return hideTip();
    const [x, y] = place(mark);
    const { left, top } = over.getBoundingClientRect();
    ring.style.translate = `${x}px ${y}px`;
    showTip(mark.tip(), left + x, top + y);
  }

  function nearest({ clientX, clientY }: MouseEvent): Mark | undefined {
    const { left, top } = over.getBoundingClientRect();
    let [best, least] = [undefined as Mark | undefined, REACH];
    for (const mark of marks) {
      const [x, y] = place(mark);
      const distance = Math.hypot(left + x - clientX, top + y - clientY);
      if (distance < least) [best, least] = [mark, distance];
    }
    return best;
  }

  function open(): void {
    if (current?.url) location.assign(current.url);
  }

  over.tabIndex = 0;
  over.setAttribute("role", "application");
  over.setAttribute("aria-label", name);
  over.addEventListener("pointermove", (event) => event.pointerType !== "touch" && point(nearest(event)));
  over.addEventListener("pointerleave", (event) => event.pointerType !== "touch" && point(undefined));
  // A finger cannot hover, so its first tap shows a mark and its second opens it.
  over.addEventListener("pointerdown", (event) => {
    pressed = { x: event.clientX, onCurrent: nearest(event) === current };
    point(nearest(event));
  });
  over.addEventListener("pointerup", (event) => {
    if (event.button === 0 && pressed.onCurrent && Math.abs(event.clientX - pressed.x) < CLICK_TRAVEL) open();
  });
  over.addEventListener(
    "focus",
    () => over.matches(":focus-visible") && point(marks.find(({ time }) => axis.shows(time))),
  );
  over.addEventListener("blur", () => point(undefined));
  over.addEventListener("keydown", (event) => {
    const index = current ? marks.indexOf(current) : -1;
    const to = { ArrowRight: index + 1, ArrowLeft: index - 1, Home: 0, End: marks.length - 1 }[event.key];
    if (event.key === "Enter") open();
    if (event.key === "Escape") point(undefined);
    if (to === undefined && event.key !== "Tab") return;
    event.stopPropagation(); // the editor has other uses for these keys
    if (to === undefined) return;
    event.preventDefault();
    if (!marks[to]) return;
    axis.reveal(marks[to].time);
    point(marks[to]);
  });
}

/** Draw on a plot's canvas in CSS pixels, measured from the corner of its plotting area. */
export function paintOn(plot: uPlot, paint: (context: CanvasRenderingContext2D) => void): void {
  const { ctx, bbox } = plot;
  ctx.save();
  ctx.translate(bbox.left, bbox.top);
  ctx.scale(uPlot.pxRatio, uPlot.pxRatio);
  ctx.setLineDash([]);
  paint(ctx);
  ctx.restore();
}

/** A frame's time, as a line down a plot. */
export function markMoment(plot: uPlot, moment: number): void {
  const x = plot.valToPos(moment, "x");
  if (x < 0) return;
  paintOn(plot, (context) => {
    context.fillStyle = context.strokeStyle = colour("--text");
    context.lineWidth = 1;
    context.fillRect(x - 0.75, -4, 1.5, plot.bbox.height / uPlot.pxRatio + 4);
    drawMarker(context, "down", x, -4, 2.5);
  });
}
