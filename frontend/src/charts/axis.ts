import uPlot from "uplot";
import { colour, darkScheme } from "./colours";
import { DAY, formatTime, HOUR } from "./time";
import { hideTip } from "./tooltip";

const FONT = '11px "Inter Variable", system-ui, sans-serif';
const SHORTEST_SPAN = HOUR / 6;

export interface PlotSpec {
  height: number;
  data: uPlot.AlignedData;
  series: uPlot.Series[];
  range: [number, number];
  ticks: Pick<uPlot.Axis, "splits" | "values" | "space">;
  draw?(plot: uPlot): void;
}

/** One stretch of time, shared by a stack of plots: zooming or panning any of them moves them all. */
export class TimeAxis {
  private whole: [number, number] = [0, 1];
  private window: [number, number] | null = null;
  private plots: uPlot[] = [];
  private width = 0;
  private readonly resizer = new ResizeObserver(([{ contentRect }]) => {
    this.width = Math.floor(contentRect.width);
    for (const plot of this.plots) {
      if (plot.width !== this.width) plot.setSize({ width: this.width, height: plot.height });
    }
  });

  constructor(
    readonly zone: string,
    private readonly layout: { gutter: number; onSelect?: (span: [number, number], zone: string) => void },
  ) {
    const redraw = (): void => this.plots.forEach((plot) => plot.redraw());
    darkScheme.addEventListener("change", redraw);
    void document.fonts.ready.then(redraw);
  }

  get range(): [number, number] {
    return this.window ?? this.whole;
  }

  /** Set the widest view, so that it takes in these times. */
  cover(times: number[]): void {
    const first = times.reduce((a, b) => Math.min(a, b));
    const last = times.reduce((a, b) => Math.max(a, b));
    const margin = Math.max((last - first) * 0.03, last > first ? SHORTEST_SPAN : DAY);
    this.whole = [first - margin, last + margin];
  }

  clear(): void {
    for (const plot of this.plots) plot.destroy();
    this.plots = [];
    this.resizer.disconnect();
    hideTip();
  }

  shows(time: number): boolean {
    return time >= this.range[0] && time <= this.range[1];
  }

  reset(): void {
    this.show(...this.whole);
  }

  zoom(factor: number, about = (this.range[0] + this.range[1]) / 2): void {
    const [from, to] = this.range;
    if (factor > 1 && to - from <= SHORTEST_SPAN) return;
    this.show(about - (about - from) / factor, about + (to - about) / factor);
  }

  /** Move by a share of what is in view. */
  pan(share: number): void {
    const [from, to] = this.range;
    this.show(from + share * (to - from), to + share * (to - from));
  }

  reveal(time: number): void {
    const [from, to] = this.range;
    if (!this.shows(time)) this.pan((time - from) / (to - from) - 0.5);
  }

  addPlot(container: HTMLElement, spec: PlotSpec, dated = false): uPlot {
    const common = { font: FONT, stroke: () => colour("--muted"), ticks: { show: false } };
    const grid = { show: !dated, width: 1, stroke: () => colour("--border") };
    const options: uPlot.Options = {
      width: (this.width ||= container.clientWidth),
      height: spec.height,
      padding: dated ? [0, 8, 0, 0] : [7, 8, 7, 0],
      legend: { show: false },
      tzDate: (seconds) => uPlot.tzDate(new Date(seconds * 1000), this.zone),
      cursor: {
        y: false,
        points: { show: false },
        sync: { key: "time", filters: { pub: (type) => type === "mousemove" || type === "mouseleave" } },
        drag: { setScale: false, dist: 6 },
        bind: { dblclick: () => () => (this.reset(), null) },
      },
      scales: { x: { range: () => this.range }, y: { range: spec.range } },
      series: [{}, ...spec.series],
      axes: [
        {
          ...common,
          grid,
          space: 64,
          gap: 2,
          size: dated ? 20 : 0,
          values: (_, times, __, ___, step) => (dated ? this.dates(times, step) : []),
        },
        { ...common, grid, gap: 6, size: this.layout.gutter, ...spec.ticks },
      ],
      hooks: { draw: [(plot) => spec.draw?.(plot)], setSelect: [(plot) => this.showSelection(plot)] },
    };
    const plot = new uPlot(options, spec.data, container);
    plot.over.addEventListener("wheel", (event) => this.wheel(plot, event));
    if (this.plots.push(plot) === 1) this.resizer.observe(container);
    return plot;
  }

  /** The dates, as a strip to go under the plots. */
  addDates(container: HTMLElement): void {
    const data: uPlot.AlignedData = [this.whole, [0, 0]];
    const ticks = { values: () => [] };
    this.addPlot(
      container,
      { height: 22, data, series: [{ paths: () => null, points: { show: false } }], range: [1, 2], ticks },
      true,
    );
  }

  private dates(times: number[], step: number): string[] {
    return times.map((time) => {
      const clock = formatTime(time, this.zone, "clock");
      if (step < DAY && clock !== "00:00") return clock;
      return formatTime(time, this.zone, step >= 28 * DAY ? "month" : "day");
    });
  }

  private show(from: number, to: number): void {
    const [first, last] = this.whole;
    const span = Math.max(to - from, SHORTEST_SPAN);
    const start = Math.max(Math.min(from, last - span), first);
    this.window = span >= last - first ? null : [start, start + span];
    const [min, max] = this.range;
    for (const plot of this.plots) plot.batch(() => plot.setScale("x", { min, max }));
    hideTip();
  }

  private showSelection(plot: uPlot): void {
    const { left, width } = plot.select;
    if (!width) return;
    const span: [number, number] = [plot.posToVal(left, "x"), plot.posToVal(left + width, "x")];
    this.show(...span);
    this.layout.onSelect?.(span, this.zone);
    for (const each of this.plots) each.setSelect({ left: 0, top: 0, width: 0, height: 0 }, false);
  }

  /** The plain wheel is left to scroll the page. */
  private wheel(plot: uPlot, event: WheelEvent): void {
    if (event.ctrlKey || event.metaKey) this.zoom(Math.exp(-event.deltaY * 0.004), plot.posToVal(event.offsetX, "x"));
    else if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) this.pan(event.deltaX / plot.width);
    else return;
    event.preventDefault();
  }
}
