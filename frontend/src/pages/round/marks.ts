/** What the server's check says of each cell. */
import { type Column, type Row, wellsOf } from "./sheet";
import type { Words } from "../../site/words";

export type Outcome = "added" | "changed" | "unchanged" | "queried" | "refused" | "blank";

interface CheckedRow {
  pig_error: string;
  time_error: string;
  cells: { outcome: Outcome; message: string; normalised: string; needs: string; was: string }[];
  replicates: { analyte: string; mean: number; cv: number; disagree: boolean }[];
}

export interface Checked {
  rows: CheckedRow[];
  counts: Partial<Record<Outcome, number>>;
}

export interface Mark {
  outcome: Outcome;
  note: string;
  /** The column's setting that the cell is read with. */
  needs?: string;
  warns?: boolean;
}

export type RowMarks = Partial<Record<Column, Mark>>;

export const blocksSaving = (mark?: Mark) => mark?.outcome === "refused" || mark?.outcome === "queried";

export function marksOf(row: Row, checked: CheckedRow, units: (column: Column) => string, say: Words): RowMarks {
  const marks: RowMarks = {};
  if (checked.pig_error) marks.pig = { outcome: "refused", note: checked.pig_error };
  if (checked.time_error) marks.time = { outcome: "refused", note: checked.time_error };
  wellsOf(row).forEach((column, index) => {
    const cell = checked.cells[index];
    if (!cell) return;
    const { outcome, message, normalised, needs, was } = cell;
    const isPlain = /^[<>≤≥]? ?[\d.,]+$/.test(row[column]?.trim() ?? "") && normalised.endsWith(` ${units(column)}`);
    const notes: Partial<Record<Outcome, string>> = {
      added: isPlain ? "" : normalised.replace(/^\d/, "= $&"),
      changed: say("was", { was }),
      unchanged: message || say("onRecord"),
    };
    marks[column] = { outcome, needs, note: notes[outcome] ?? message };
  });
  for (const { analyte, mean, cv, disagree } of checked.replicates) {
    const second = marks[`${analyte}.2` as Column];
    if (!second || blocksSaving(second)) continue;
    const figures = say(disagree ? "disagree" : "replicates", { mean: +mean.toPrecision(4), cv: Math.round(cv * 100) });
    second.note = [second.note, figures].filter(Boolean).join("\n");
    second.warns = disagree;
  }
  return marks;
}
