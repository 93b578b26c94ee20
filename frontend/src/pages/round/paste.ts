/** Laying a block copied from a spreadsheet over the grid. */
import { type Analyte, analyteOf, ANALYTES, type Column, rowAt, type Sheet, wellsOf } from "./sheet";

export const LONGEST_CELL = 200;

const HORMONES: Record<Analyte, RegExp> = {
  E2: /^(e2(?![0-9]{2})|(17.{0,5})?(o?e|ö)stradiol|雌二醇)/i,
  P4: /^(p4(?![0-9]{2})|prog|孕酮)/i,
  LH: /^(lh(?![a-z])|luteini|促黄体)/i,
};
const PIG = /^(pig|sow|gilt|animal|(ear ?)?tag|id\b|rfid|耳[号标]|母猪)/i;
const TIME = /^((draw |sampling )?time|hour|时间)/i;
/** Worked out from the wells, and not a well itself. */
const DERIVED = /mean|average|avg|\bcv\b|\bsd\b|%|unit|flag|ref/i;
const UNIT = /[a-zµμ]+ ?\/ ?[a-z]+|[a-zµμ]+[ .·]+[md]?l ?[-⁻]|\b[pn]M\b/i;
const CLOCK = /^\d{1,2}:\d\d(:\d\d)?( ?[ap]m)?$/i;

export interface Layout {
  rows: string[][];
  /** Where each of the block's columns goes; nowhere, if undefined. */
  columns: (Column | undefined)[];
  /** Headings of the columns that go nowhere. */
  leftOut: string[];
  /** As the headings give them, which may be no known unit. */
  units: Partial<Record<Analyte, string>>;
  fits: boolean;
}

/** Spreadsheets copy tab-separated text, and quote a cell that holds a line break. */
export function readBlock(text: string): string[][] {
  const unquoted = text.replace(/(?<=^|[\t\r\n])"((?:[^"]|"")*)"(?=$|[\t\r\n])/g, (_all, cell: string) =>
    cell.replaceAll('""', '"').replace(/\s+/g, " "),
  );
  const lines = unquoted.replace(/(\r\n|\r|\n)$/, "").split(/\r\n|\r|\n/);
  return lines.map((line) => line.split("\t").map((cell) => cell.replaceAll("\0", "").trim().slice(0, LONGEST_CELL)));
}

/** By its headings if it has them, or else rightwards from the cell that has the focus. */
export function layOut(block: string[][], shown: Column[], from: Column): Layout {
  const headingsAt = block.slice(0, 5).findIndex(isHeadings);
  if (headingsAt >= 0) return byHeadings(block[headingsAt], block.slice(headingsAt + 1));
  const width = Math.max(...block.map((row) => row.findLastIndex(Boolean) + 1), 1);
  const free = shown.slice(shown.indexOf(from));
  const clockAt = Array.from({ length: width }, (_cell, index) => block.map((row) => row[index]).filter(Boolean))
    .findIndex((cells) => cells.length > 0 && cells.every((cell) => CLOCK.test(cell ?? "")));
  // Only what looks like a clock runs on into the time, where 12.30 would otherwise pass for one.
  if (from !== "time") free.pop();
  const columns = Array.from({ length: width }, (_cell, index) => (index === clockAt ? "time" : free.shift()));
  return { rows: block, columns, leftOut: [], units: {}, fits: columns.every(Boolean) };
}

/** "P4" could be a pig's tag, so it takes another heading or a unit beside it, and no number. */
function isHeadings(row: string[]): boolean {
  const known = row.filter((cell) => hormoneOf(cell) || PIG.test(cell) || TIME.test(cell));
  const hasNumber = row.some((cell) => /^[<>≤≥]? ?[\d.,]+$/.test(cell));
  return row.some(hormoneOf) && !hasNumber && (known.length > 1 || known.some((cell) => UNIT.test(cell)));
}

function hormoneOf(heading: string): Analyte | undefined {
  return ANALYTES.find((analyte) => HORMONES[analyte].test(heading));
}

function byHeadings(headings: string[], rows: string[][]): Layout {
  const layout: Layout = { rows, columns: [], leftOut: [], units: {}, fits: true };
  const wellHeadings = (analyte: Analyte) => headings.filter((one) => hormoneOf(one) === analyte && !DERIVED.test(one));
  for (const heading of headings) {
    const analyte = hormoneOf(heading);
    const unit = UNIT.exec(heading)?.[0];
    let wanted: Column[] = PIG.test(heading) ? ["pig"] : TIME.test(heading) ? ["time"] : [];
    if (analyte) {
      const isLoneMean = /mean|average|avg/i.test(heading) && wellHeadings(analyte).length === 0;
      const isOtherUnit = unit && layout.units[analyte] && layout.units[analyte] !== unit;
      wanted = (DERIVED.test(heading) && !isLoneMean) || isOtherUnit ? [] : [`${analyte}.1`, `${analyte}.2`];
      // Its unit is in a column that the grid has no place for, so a person must choose it.
      if (/unit/i.test(heading) && !unit) layout.units[analyte] ??= "";
    }
    const column = wanted.find((one) => !layout.columns.includes(one));
    layout.columns.push(column);
    if (!column && heading) layout.leftOut.push(heading);
    if (column && analyte && unit) layout.units[analyte] = unit;
  }
  if (headings.some((heading) => /^units?$/i.test(heading))) {
    for (const analyte of ANALYTES) if (layout.columns.includes(`${analyte}.1`)) layout.units[analyte] ??= "";
  }
  return layout;
}

/** A heading's unit becomes its column's, unless values stand there already: then it goes with each number. */
export function pasteInto(sheet: Sheet, first: number, layout: Layout, unitsOf: (analyte: Analyte) => string[]): void {
  const targets = layout.rows.map((_cells, index) => rowAt(sheet, first + index));
  const ownUnits: Layout["units"] = {};
  for (const row of targets) for (const column of layout.columns) if (column) row[column] = "";
  for (const [analyte, given] of Object.entries(layout.units) as [Analyte, string][]) {
    const unit = unitAmong(unitsOf(analyte), given);
    const isInUse = sheet.rows.some((row) => wellsOf(row).map(analyteOf).includes(analyte));
    if (!isInUse || !given) sheet.settings[`${analyte}.unit`] = unit;
    else if (unit !== sheet.settings[`${analyte}.unit`]) ownUnits[analyte] = given;
  }
  targets.forEach((row, index) => {
    layout.columns.forEach((column, at) => {
      const text = layout.rows[index][at] ?? "";
      const unit = column && /\d$/.test(text) && ownUnits[analyteOf(column)];
      if (column) row[column] = unit ? `${text} ${unit}` : text;
    });
  });
}

/** The option that spells the same unit, or else none, so that the grid asks. */
export function unitAmong(options: string[], unit: string): string {
  const fold = (text: string) => text.toLowerCase().replace(/[µμ]/g, "u").replaceAll(" ", "");
  return options.find((option) => fold(option) === fold(unit)) ?? "";
}
