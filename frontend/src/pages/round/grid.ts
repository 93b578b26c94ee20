/** The table of inputs: drawing it, and moving about in it. */
import type { Words } from "../../site/words";
import { blocksSaving, type Mark, type RowMarks } from "./marks";
import { LONGEST_CELL } from "./paste";
import { analyteOf, type Column, columnsOf, hasSecondWells, type Analyte, type Sheet, usedRows } from "./sheet";

const LEAST_ROWS = 8;

export interface Place {
  row: number;
  column: Column;
}

export class Grid {
  readonly body: HTMLTableSectionElement;
  private columns: Column[] = [];

  constructor(
    private readonly table: HTMLTableElement,
    private readonly mostRows: number,
    private readonly say: Words,
  ) {
    this.body = table.tBodies[0];
  }

  placeOf(target: EventTarget | null): Place | undefined {
    const cell = (target as Element | null)?.closest<HTMLElement>("td[data-column]");
    const row = cell?.parentElement as HTMLTableRowElement;
    return cell ? { row: row.sectionRowIndex, column: cell.dataset.column as Column } : undefined;
  }

  focus({ row, column }: Place): void {
    const input = this.body.rows[row]?.querySelector<HTMLInputElement>(`[data-column="${column}"] input`);
    input?.focus();
    input?.select();
  }

  /** Inputs stay where they are, so the focus and the caret survive. */
  draw(sheet: Sheet): void {
    const focused = this.placeOf(document.activeElement);
    const columns = columnsOf(sheet);
    const isReshaped = columns.join() !== this.columns.join();
    if (isReshaped) this.body.replaceChildren();
    this.columns = columns;
    this.grow(sheet);
    [...this.body.rows].forEach((row, index) => {
      row.querySelectorAll("input").forEach((input, place) => {
        const value = sheet.rows[index]?.[columns[place]] ?? "";
        if (input.value !== value) input.value = value;
      });
    });
    for (const heading of this.table.querySelectorAll<HTMLTableCellElement>("[data-analyte]")) {
      const analyte = heading.dataset.analyte as Analyte;
      const wells = heading.querySelector("[type=checkbox]") as HTMLInputElement;
      wells.checked = columns.includes(`${analyte}.2`);
      wells.disabled = hasSecondWells(sheet, analyte);
      heading.colSpan = wells.checked ? 2 : 1;
    }
    if (isReshaped && focused) this.focus(focused);
  }

  /** There is always an empty row to go on with. */
  grow(sheet: Sheet): void {
    const wanted = Math.min(Math.max(usedRows(sheet).length + 2, LEAST_ROWS), this.mostRows);
    for (let index = this.body.rows.length; index < wanted; index++) this.addRow(index);
  }

  mark(marks: RowMarks[]): void {
    [...this.body.rows].forEach((row, index) => {
      for (const cell of row.querySelectorAll<HTMLElement>("[data-column]")) {
        this.markCell(cell, marks[index]?.[cell.dataset.column as Column]);
      }
    });
    for (const label of this.table.querySelectorAll<HTMLElement>("[data-bound]")) {
      const analyte = label.closest<HTMLElement>("[data-analyte]")?.dataset.analyte as Analyte;
      const needs = (row: RowMarks) => [row[`${analyte}.1`]?.needs, row[`${analyte}.2`]?.needs];
      label.hidden = !marks.flatMap(needs).includes(label.dataset.bound);
    }
  }

  focusFirstProblem(): void {
    const place = this.placeOf(this.body.querySelector('[aria-invalid="true"]'));
    if (place) this.focus(place);
  }

  /** Whether the key was a move. Sideways arrows leave a cell only from the end of its text. */
  move({ key, shiftKey, target }: KeyboardEvent, { row, column }: Place): boolean {
    const { selectionStart, selectionEnd, value } = target as HTMLInputElement;
    const at = this.columns.indexOf(column);
    const isAllSelected = selectionStart === 0 && selectionEnd === value.length;
    let to: [number, number];
    if (key === "Enter") to = [row + (shiftKey ? -1 : 1), at];
    else if (shiftKey) return false;
    else if (key === "ArrowUp" || key === "ArrowDown") to = [row + (key === "ArrowUp" ? -1 : 1), at];
    else if (key === "ArrowLeft" && (isAllSelected || selectionEnd === 0)) to = [row, at - 1];
    else if (key === "ArrowRight" && (isAllSelected || selectionStart === value.length)) to = [row, at + 1];
    else return false;
    this.focus({ row: to[0], column: this.columns[to[1]] ?? column });
    return true;
  }

  private addRow(index: number): void {
    const row = this.body.insertRow();
    row.append(Object.assign(document.createElement("th"), { scope: "row", textContent: `${index + 1}` }));
    for (const column of this.columns) {
      const cell = row.insertCell();
      const input = Object.assign(document.createElement("input"), { maxLength: LONGEST_CELL, spellcheck: false });
      const note = Object.assign(document.createElement("small"), { id: `note-${index}-${column}` });
      input.ariaLabel = this.say("cell", { column: this.nameOf(column), row: index + 1 });
      input.setAttribute("aria-describedby", note.id);
      cell.dataset.column = column;
      cell.append(input, note);
    }
  }

  private nameOf(column: Column): string {
    if (column === "pig" || column === "time") return this.say(column);
    return column.endsWith("2") ? this.say("second", { analyte: analyteOf(column) }) : analyteOf(column);
  }

  private markCell(cell: HTMLElement, mark?: Mark): void {
    const [input, note] = cell.children as unknown as [HTMLInputElement, HTMLElement];
    const state = [mark?.outcome, mark?.warns && "warns"].filter(Boolean).join(" ");
    if (cell.className === state && (note.firstChild?.textContent ?? "") === (mark?.note ?? "")) return;
    cell.className = state;
    input.ariaInvalid = `${blocksSaving(mark)}`;
    note.textContent = mark?.note ?? "";
    if (mark?.outcome !== "queried") return;
    const answer = { type: "button", className: "button small", tabIndex: -1, textContent: this.say("confirm") };
    note.append(Object.assign(document.createElement("button"), answer));
  }
}
