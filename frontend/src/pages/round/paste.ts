/** Laying a block copied from a spreadsheet over the grid. */
import { type Analyte, analyteOf, ANALYTES, type Column, rowAt, type Sheet, usedRows, wellsOf } from "./sheet";

export const LONGEST_CELL = 200;

const HORMONES: Record<Analyte, RegExp> = {
  E2: /^(e2(?![0-9]{2})|(17.{0,5})?(o?e|ö)stradiol|雌二醇)/i,
  P4: /^(p4(?![0-9]{2})|prog|孕酮)/i,
  LH: /^(lh(?![a-z])|luteini|促黄体)/i,
};
const PIG = /^(pig|sow|gilt|animal|(ear[ _-]?)?tag|id\b|rfid|耳[号标]|母猪)/i;
const BARE_ID = /^id\b/i;
const DATE = /^((draw|sampl(e|ing)|collection)[ _])?date(?!.*birth)|^(采[样血])?日期/i;
const TIME = /^((draw |sampling )?time|hour|时间)/i;
/** About the wells, and not a well itself. */
const DERIVED = /mean|average|avg|%|unit|flag|ref|ratio\b|[/:] ?(e2|p4|lh)|absorb|dilut|date|limit|\b(cv|sd|sem?|od\d*|l?lo[dq])\b/i;
/** Also as `pg_ml`, `nmol.l` or `ng per mL`. One that is not known is still found, so that the grid asks. */
const UNIT = /(?<![a-z])([pnuµμm]?(?:g|mol|iu|u))(?: per |[ _.·/]*)([md]?l)(?![a-z])|([a-zµμ]+ ?\/ ?[a-z]+|\b[pn]M\b)/i;
const SECOND_WELL = /(?<![a-z])(2|b|ii|(dup|rep|well)[a-z]*\d?)[^a-z\d]*$/i;
const CLOCK = /^\d{1,2}:\d\d(:\d\d)?( ?[ap]m)?$/i;

export interface Layout {
  rows: string[][];
  /** Where each of the block's columns goes; nowhere, if undefined. */
  columns: (Column | undefined)[];
  /** Headings of the columns that go nowhere. */
  leftOut: string[];
  /** As the headings give them, which may be no known unit. */
  units: Partial<Record<Analyte, string>>;
  /** Why it cannot be pasted, as the key of a message. */
  fault?: "tooWide" | "manyDays";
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
  if (headingsAt >= 0) {
    const [headings, below = []] = block.slice(headingsAt);
    const holdsUnits = below.some(unitIn) && !below.some((cell) => /^[<>≤≥]? ?[\d.,]/.test(cell)) && !below[pigColumn(headings)];
    const whole = headings.map((heading, at) => (holdsUnits && unitIn(below[at] ?? "") ? `${heading} ${below[at]}` : heading));
    return byHeadings(whole, block.slice(headingsAt + (holdsUnits ? 2 : 1)));
  }
  const width = Math.max(...block.map((row) => row.findLastIndex(Boolean) + 1), 1);
  const free = shown.slice(shown.indexOf(from));
  const clockAt = Array.from({ length: width }, (_cell, index) => block.map((row) => row[index]).filter(Boolean))
    .findIndex((cells) => cells.length > 0 && cells.every((cell) => CLOCK.test(cell ?? "")));
  // Only what looks like a clock runs on into the time, where 12.30 would otherwise pass for one.
  if (from !== "time") free.pop();
  const columns = Array.from({ length: width }, (_cell, index) => (index === clockAt ? "time" : free.shift()));
  return { rows: block, columns, leftOut: [], units: {}, fault: columns.every(Boolean) ? undefined : "tooWide" };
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

function unitIn(heading: string): string | undefined {
  const [found, amount, volume] = UNIT.exec(heading) ?? [];
  return amount ? `${amount}/${volume}` : found;
}

/** A bare ID beside a sow's tag is the tube's. */
function pigColumn(headings: string[]): number {
  const named = headings.findIndex((heading) => PIG.test(heading) && !BARE_ID.test(heading));
  return named < 0 ? headings.findIndex((heading) => PIG.test(heading)) : named;
}

function byHeadings(headings: string[], rows: string[][]): Layout {
  const layout: Layout = { rows, columns: [], leftOut: [], units: {} };
  const dateAt = headings.findIndex((heading) => DATE.test(heading));
  const days = rows.map((row) => row[dateAt]?.replace(/[ T]\d\d?:\d\d.*/, "")).filter(Boolean);
  if (new Set(days).size > 1) layout.fault = "manyDays";
  const wellHeadings = (analyte: Analyte) => headings.filter((one) => hormoneOf(one) === analyte && !DERIVED.test(one));
  for (const [at, heading] of headings.entries()) {
    const analyte = hormoneOf(heading);
    const unit = unitIn(heading);
    let wanted: Column[] = at === pigColumn(headings) ? ["pig"] : TIME.test(heading) ? ["time"] : [];
    if (analyte) {
      const isLoneMean = /mean|average|avg/i.test(heading) && wellHeadings(analyte).length === 0;
      const isOtherUnit = unit && layout.units[analyte] && fold(layout.units[analyte]) !== fold(unit);
      // "P4 am" and "P4 pm" are two samples, and their mean would be neither.
      const isReplicate = headings.indexOf(heading) < at || SECOND_WELL.test(heading.replace(UNIT, ""));
      const isOtherDraw = /day|week|\d ?h\b/i.test(heading);
      wanted = (DERIVED.test(heading) && !isLoneMean) || isOtherUnit ? [] : [`${analyte}.1`, `${analyte}.2`];
      if (!isReplicate || isOtherDraw) wanted = wanted.slice(0, 1);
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

/** Below the last row, if the block would put its pigs' tags beside other pigs' values. */
export function firstRowFor(sheet: Sheet, focused: number, { rows, columns }: Layout): number {
  const pigAt = columns.indexOf("pig");
  const mixesPigs = rows.some((cells, index) => {
    const row = sheet.rows[focused + index] ?? {};
    const isOtherPig = row.pig && row.pig.trim().toLowerCase() !== cells[pigAt]?.toLowerCase();
    return isOtherPig && wellsOf(row).some((column) => !columns.includes(column));
  });
  return pigAt >= 0 && mixesPigs ? usedRows(sheet).length : focused;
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
  return options.find((option) => fold(option) === fold(unit)) ?? "";
}

function fold(unit: string): string {
  return unit.toLowerCase().replace(/[µμ]/g, "u").replaceAll(" ", "");
}
