/** The hormones' stages as bands, with the herd's events beneath them. */
import uPlot from "uplot";
import type { TimeAxis } from "./axis";
import { colour } from "./colours";
import { classMarker, drawMarker } from "./markers";
import { exploreMarks, type Mark, markMoment, paintOn } from "./marks";
import { clone, part, show, word } from "./page";
import { describeTime, formatTime, toSeconds } from "./time";
import type { Band, HerdEvent, Hormones, LabelClass } from "./types";

const BAND_HEIGHT = 14;
const EVENT_HEIGHT = 16;
const ROOM_FOR_MARKER = 12;

/** Where a stretch of time lies on a plot, or null if it is out of view. */
function stretch(plot: uPlot, since: string, until: string): [number, number] | null {
  const width = plot.bbox.width / uPlot.pxRatio;
  const [left, right] = [since, until].map((time) => Math.min(Math.max(plot.valToPos(toSeconds(time), "x"), 0), width));
  return right > left ? [left, right - left] : null;
}

function bandColour({ stage }: Band): string {
  return colour(stage === "conflict" ? "--danger" : `--class-${stage}`);
}

/** A faint wash behind a curve, in heat only, so that the eye finds it. */
export function washBands(plot: uPlot, bands: Band[]): void {
  paintOn(plot, (context) => {
    for (const band of bands) {
      const place = band.stage !== "not-estrus" && stretch(plot, band.since, band.until);
      if (!place) continue;
      context.fillStyle = bandColour(band);
      context.globalAlpha = band.certainty === "probable" ? 0.08 : 0.15;
      context.fillRect(place[0], 0, place[1], plot.valToPos(0, "y"));
    }
  });
}

function paintBand(context: CanvasRenderingContext2D, band: Band, [left, width]: [number, number], y: number): void {
  context.fillStyle = bandColour(band);
  context.globalAlpha = band.certainty === "probable" ? 0.4 : 1;
  context.fillRect(left, y - BAND_HEIGHT / 2, width, BAND_HEIGHT);
  context.globalAlpha = 1;
  if (width < ROOM_FOR_MARKER) return;
  context.fillStyle = context.strokeStyle = colour(band.stage === "conflict" ? "--surface" : "--on-class");
  if (band.stage === "conflict") context.fillText("!", left + width / 2, y);
  else drawMarker(context, classMarker(band.stage), left + width / 2, y, 2.5);
}

function paintEvents(context: CanvasRenderingContext2D, plot: uPlot, events: HerdEvent[], y: number): void {
  let takenUntil = -Infinity;
  for (const { kind, at, until } of events) {
    context.fillStyle = context.strokeStyle = colour("--muted");
    const course = until && stretch(plot, at, until);
    if (course) context.fillRect(course[0], y - 1, course[1], 2);
    const x = plot.valToPos(toSeconds(at), "x");
    if (x < 0 || x < takenUntil) continue;
    context.beginPath();
    context.roundRect(x - 6, y - 6, 12, 12, 3);
    context.fill();
    context.fillStyle = colour("--surface");
    context.fillText(word(`letter-${kind}`), x, y + 0.5);
    takenUntil = x + 4;
  }
}

export function drawStages(
  container: HTMLElement,
  axis: TimeAxis,
  { bands, events }: Hormones,
  { classes, moment }: { classes: Pick<LabelClass, "key" | "name">[]; moment?: number | null },
): void {
  const row = container.appendChild(clone("chart-row"));
  row.classList.add("stages");
  show("title", word(events.length ? "stages-and-events" : "stages"), row);
  show("unit", word("paler"), row);
  const rows = events.length ? 2 : 1;
  const plot = axis.addPlot(part("plot", row), {
    height: rows * EVENT_HEIGHT + 14,
    data: [axis.range, [0, 0]],
    series: [{ paths: () => null, points: { show: false } }],
    range: [0.5 - rows, 0.5],
    ticks: { splits: () => [], values: () => [] },
    draw(plot) {
      paintOn(plot, (context) => {
        Object.assign(context, { font: "600 9px system-ui", textAlign: "center", textBaseline: "middle" });
        for (const band of bands) {
          const place = stretch(plot, band.since, band.until);
          if (place) paintBand(context, band, place, plot.valToPos(0, "y"));
        }
        paintEvents(context, plot, events, plot.valToPos(-1, "y") + 2);
      });
      if (moment != null) markMoment(plot, moment);
    },
  });
  const bandMarks = bands.map(({ since, until, stage, certainty }): Mark => {
    const [from, to] = [toSeconds(since), toSeconds(until)];
    const name = classes.find(({ key }) => key === stage)?.name ?? "";
    const lines = () => [[from, to].map((time) => formatTime(time, axis.zone, "moment")).join(" – ")];
    return { time: (from + to) / 2, value: 0, tip: () => ({ title: word(`band-${certainty}`, { stage: name }), lines: lines() }) };
  });
  const eventMarks = events.map(({ name, at, time_known }): Mark => {
    const time = toSeconds(at);
    return { time, value: -1, tip: () => ({ title: name, lines: [describeTime(time, axis.zone, time_known)] }) };
  });
  const marks = [...bandMarks, ...eventMarks].sort((a, b) => a.time - b.time);
  exploreMarks(plot, axis, marks, word("stages"));
}
