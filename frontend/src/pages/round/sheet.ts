/** What is typed into a blood round. It is plain data, so it can be stored and undone. */

export const ANALYTES = ["E2", "P4", "LH"] as const;
export type Analyte = (typeof ANALYTES)[number];
export type WellColumn = `${Analyte}.${1 | 2}`;
export type Column = "pig" | "time" | WellColumn;

export type Row = Partial<Record<Column, string>> & {
  /** What stood in a cell, with its unit, when its query was answered. Changing either asks again. */
  confirmed?: Partial<Record<Column, string>>;
};

/** The form's other fields by name: `date`, `P4.unit`, `P4.wells` and so on. */
export type Settings = Record<string, string>;

export interface Sheet {
  settings: Settings;
  rows: Row[];
}

export const WELL_COLUMNS = ANALYTES.flatMap((analyte): WellColumn[] => [`${analyte}.1`, `${analyte}.2`]);

export const analyteOf = (column: Column) => column.split(".")[0] as Analyte;
export const isEmpty = (row: Row) => !row.pig && !row.time && wellsOf(row).length === 0;
export const wellsOf = (row: Row) => WELL_COLUMNS.filter((column) => row[column]?.trim());
export const hasSecondWells = ({ rows }: Sheet, analyte: Analyte) => rows.some((row) => row[`${analyte}.2`]);

/** A second well that holds a value is never hidden. */
export function columnsOf(sheet: Sheet): Column[] {
  const isShown = (column: WellColumn) =>
    column.endsWith("1") || sheet.settings[`${analyteOf(column)}.wells`] || hasSecondWells(sheet, analyteOf(column));
  return ["pig", ...WELL_COLUMNS.filter(isShown), "time"];
}

export function usedRows({ rows }: Sheet): Row[] {
  return rows.slice(0, rows.findLastIndex((row) => !isEmpty(row)) + 1);
}

export function rowAt({ rows }: Sheet, index: number): Row {
  while (rows.length <= index) rows.push({});
  return rows[index];
}

function withUnit({ settings }: Sheet, row: Row, column: Column): string {
  return `${row[column]} ${settings[`${analyteOf(column)}.unit`]}`;
}

export function confirm(sheet: Sheet, row: Row, column: Column): void {
  row.confirmed = { ...row.confirmed, [column]: withUnit(sheet, row, column) };
}

/** The round as the API takes it. */
export function requestOf(sheet: Sheet): object {
  const { date, time, assay, lab, method, specimen, reason } = sheet.settings;
  const columns = ANALYTES.map((analyte) => {
    const [unit, limit, cut] = ["unit", "limit", "cut"].map((name) => sheet.settings[`${analyte}.${name}`] ?? "");
    return { analyte, unit, limit, cut };
  });
  const rows = usedRows(sheet).map((row) => ({
    pig: row.pig ?? "",
    time: row.time ?? "",
    cells: wellsOf(row).map((column) => ({
      analyte: analyteOf(column),
      well: Number(column.at(-1)),
      value: row[column],
      confirmed: row.confirmed?.[column] === withUnit(sheet, row, column),
    })),
  }));
  return { date, time, assay, lab, method, specimen, reason, columns, rows };
}
