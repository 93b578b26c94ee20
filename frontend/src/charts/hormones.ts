import type uPlot from "uplot";
import type { TimeAxis } from "./axis";
import { colour } from "./colours";
import { drawMarker } from "./markers";
import { exploreMarks, markMoment, paintOn } from "./marks";
import { clone, LOCALE, part, show, word } from "./page";
import { washBands } from "./stages";
import { DAY, describeGap, describeTime, toSeconds } from "./time";
import type { Band, Result } from "./types";

const ANALYTES = ["E2", "P4", "LH"] as const;
const LONGEST_JOINED_GAP = 4 * DAY; // a whole heat can pass unseen in a longer one
const FAR_FROM_FRAME = DAY;
const MARKERS = { "": "circle", "<": "down", "≤": "down", ">": "up", "≥": "up" } as const;

type Draw = Result & { time: number; value: number };

interface Look {
  height: number;
  bands?: Band[];
  /** A frame's time, to be marked and to have each hormone's nearest draw given beside it. */
  moment?: number | null;
}

const amounts = new Intl.NumberFormat(LOCALE, { maximumSignificantDigits: 3 });

function amount({ comparator, value, unit }: Draw): string {
  return `${comparator} ${amounts.format(value)} ${unit}`.trim();
}

/** A curve for each hormone, and for each unit that it was measured in: LH's two cannot be converted. */
export function drawHormones(container: HTMLElement, axis: TimeAxis, results: Result[], look: Look): void {
  const all = results
    .flatMap(({ value, ...rest }) => (value === null ? [] : [{ ...rest, value, time: toSeconds(rest.drawn_at) }]))
    .sort((a, b) => a.time - b.time);
  for (const analyte of ANALYTES) {
    const draws = all.filter((draw) => draw.analyte === analyte);
    if (draws.length === 0) show("note", word("not-measured"), addRow(container, analyte, ""));
    for (const unit of new Set(draws.map((draw) => draw.unit))) {
      const inUnit = draws.filter((draw) => draw.unit === unit);
      drawCurve(addRow(container, analyte, unit), axis, inUnit, look);
    }
  }
}

function addRow(container: HTMLElement, analyte: string, unit: string): HTMLElement {
  const row = container.appendChild(clone("chart-row"));
  row.dataset.analyte = analyte;
  show("title", word(analyte), row);
  show("unit", unit, row);
  return row;
}

function drawCurve(row: HTMLElement, axis: TimeAxis, draws: Draw[], { height, moment, bands = [] }: Look): void {
  const { analyte } = draws[0];
  const stroke = (): string => colour(`--analyte-${analyte.toLowerCase()}`);
  const highest = Math.max(...draws.map(({ value }) => value)) || 1;
  const plot = axis.addPlot(part("plot", row), {
    height,
    data: joined(draws),
    series: [{ stroke, width: 1.5, points: { show: false } }],
    range: [0, highest * 1.08],
    ticks: { space: 22, values: (_, values) => values.map((value) => amounts.format(value)) },
    draw(plot) {
      washBands(plot, bands);
      if (moment != null) markMoment(plot, moment);
      markDraws(
        plot,
        draws.filter(({ time }) => axis.shows(time)),
        stroke(),
      );
    },
  });
  const marks = draws.map((draw) => ({
    time: draw.time,
    value: draw.value,
    tip: () => ({
      title: `${analyte} ${amount(draw)}`,
      lines: [
        describeTime(draw.time, axis.zone, draw.time_known),
        word("reported", { text: draw.reported }),
        ...(draw.assay ? [draw.assay] : []),
      ],
    }),
  }));
  exploreMarks(plot, axis, marks, word(analyte));
  if (moment == null) return;
  const nearest = draws.reduce((a, b) => (Math.abs(b.time - moment) < Math.abs(a.time - moment) ? b : a));
  show("unit", "", row);
  show("note", `${amount(nearest)} · ${describeGap(nearest.time, moment, nearest.time_known)}`, row);
  part("note", row).classList.add(Math.abs(nearest.time - moment) > FAR_FROM_FRAME ? "far" : "near");
}

/** The line through each draw's mean, broken wherever draws are too far apart to say what lay between. */
function joined(wells: Draw[]): uPlot.AlignedData {
  const byTime = new Map<number, number[]>();
  for (const { time, value } of wells) byTime.set(time, [...(byTime.get(time) ?? []), value]);
  const draws = [...byTime].map(([time, values]) => ({ time, value: values.reduce((a, b) => a + b) / values.length }));
  const points = draws.flatMap(({ time, value }, i) => {
    const broken = i > 0 && time - draws[i - 1].time > LONGEST_JOINED_GAP;
    return [...(broken ? [{ time: time - 1, value: null }] : []), { time, value }];
  });
  return [points.map(({ time }) => time), points.map(({ value }) => value)];
}

function markDraws(plot: uPlot, draws: Draw[], paint: string): void {
  paintOn(plot, (context) => {
    context.strokeStyle = paint;
    context.lineWidth = 1.25;
    for (const { time, value, comparator, time_known } of draws) {
      const [x, y] = [plot.valToPos(time, "x"), plot.valToPos(value, "y")];
      if (!time_known) {
        const halfDay = Math.min(plot.valToPos(time + DAY / 2, "x") - x, plot.width);
        context.fillStyle = paint;
        context.globalAlpha = 0.3;
        context.fillRect(x - Math.min(halfDay, x), y - 1.5, halfDay + Math.min(halfDay, x), 3);
        context.globalAlpha = 1;
      }
      // A result beyond the assay's range is only a limit: hollow, and pointing to where the truth lies.
      context.fillStyle = comparator ? colour("--surface") : paint;
      drawMarker(context, MARKERS[comparator], x, y, comparator ? 3.5 : 2);
    }
  });
}
