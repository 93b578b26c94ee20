import type { TimeAxis } from "./axis";
import { colour } from "./colours";
import { classMarker, drawMarker } from "./markers";
import { exploreMarks, paintOn } from "./marks";
import { clone, part, percent, show, word } from "./page";
import { formatTime, toSeconds } from "./time";
import type { LabelClass, Sighting } from "./types";

const ROW_HEIGHT = 16;
const MARK_RADIUS = 4.5;

export interface Lane {
  title: string;
  note: string;
  sightings: Sighting[];
  /** The classes of the lane's task, each of which gets a row. */
  classes: LabelClass[];
  pages: string;
  namedRows: boolean;
}

function drawClass(context: CanvasRenderingContext2D, label: string, x: number, y: number): void {
  context.fillStyle = colour(`--class-${label}`);
  context.strokeStyle = colour("--muted");
  context.lineWidth = 0.6;
  drawMarker(context, classMarker(label), x, y, MARK_RADIUS);
}

/** What people, or one model, made of her frames. */
export function drawLane(container: HTMLElement, axis: TimeAxis, lane: Lane): void {
  const { classes, title } = lane;
  const row = container.appendChild(clone("chart-row"));
  row.classList.add("lane");
  show("title", title, row);
  show("unit", lane.note, row);
  const marks = lane.sightings
    .map(({ at, label, score, origin, frame, crop_url }) => {
      const time = toSeconds(at);
      const index = classes.findIndex(({ key }) => key === label);
      const tip = () => ({
        title: classes[index]?.name ?? label,
        lines: [
          formatTime(time, axis.zone, "moment"),
          ...(score === undefined ? [] : [word("confidence", { score: percent(score) })]),
          ...(origin === "hormones" || origin === "span" ? [word(`origin-${origin}`)] : []),
        ],
        image: crop_url,
      });
      return { time, value: -index, label, score, tip, url: `${lane.pages}frames/${frame}/` };
    })
    .sort((a, b) => a.time - b.time);
  const plot = axis.addPlot(part("plot", row), {
    height: classes.length * ROW_HEIGHT + 14,
    data: [axis.range, [0, 0]],
    series: [{ paths: () => null, points: { show: false } }],
    range: [0.5 - classes.length, 0.5],
    ticks: {
      space: 1,
      splits: () => classes.map((_, index) => -index),
      values: () => classes.map(({ name }) => (lane.namedRows ? name : "")),
    },
    draw: (plot) =>
      paintOn(plot, (context) => {
        const lastDrawn = new Map<string, number>();
        for (const { time, value, label, score } of marks) {
          const x = plot.valToPos(time, "x");
          // Thousands of marks can fall on a few hundred pixels.
          if (!axis.shows(time) || x - (lastDrawn.get(label) ?? -Infinity) < 1) continue;
          lastDrawn.set(label, x);
          context.globalAlpha = 0.3 + 0.7 * (score ?? 1);
          drawClass(context, label, x, plot.valToPos(value, "y"));
        }
      }),
  });
  exploreMarks(plot, axis, marks, title);
}

export function legendItem({ key, name }: LabelClass): HTMLElement {
  const item = clone("legend-item");
  const context = part<HTMLCanvasElement>("marker", item).getContext("2d");
  if (context) {
    context.scale(2, 2);
    drawClass(context, key, 7, 7);
  }
  show("name", name, item);
  return item;
}
