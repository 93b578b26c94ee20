/** A day's blood round. The server reads every value; this keeps what is typed until it is saved. */
import { requestJson, RefusedError } from "../../site/requests";
import { type Words, wordsOf } from "../../site/words";
import { Grid, type Place } from "./grid";
import { blocksSaving, type Checked, marksOf, type Outcome, type RowMarks } from "./marks";
import { firstRowFor, layOut, pasteInto, readBlock } from "./paste";
import { analyteOf, columnsOf, confirm, requestOf, rowAt, type Settings, type Sheet, usedRows } from "./sheet";

const CHECK_AFTER_MS = 350;
const MOST_UNDOS = 200;
const BADGES: [Outcome, string][] = [
  ["added", "success"],
  ["changed", "info"],
  ["unchanged", ""],
  ["queried", "warning"],
  ["refused", "error"],
];

type Field = HTMLInputElement | HTMLSelectElement;

export class RoundPage {
  private readonly say: Words;
  private readonly grid: Grid;
  private readonly url: string;
  private readonly memory: string;
  private readonly mostRows: number;
  private readonly fields: Field[];
  private readonly undos: string[] = [];
  private sheet: Sheet;
  private marks: RowMarks[] = [];
  private typingIn: EventTarget | null = null;
  private edits = 0;
  private timer = 0;
  private isSaving = false;

  constructor(private readonly form: HTMLFormElement) {
    this.say = wordsOf(this.part("#round-words"));
    this.url = form.dataset.url ?? "";
    this.memory = `sowsight-round:${this.url}:${form.dataset.user}`;
    this.mostRows = Number(form.dataset.mostRows);
    this.grid = new Grid(this.part("table"), this.mostRows, this.say);
    this.fields = [...form.querySelectorAll<Field>("[name]:not([type=hidden])")];
    this.sheet = { settings: this.readFields(), rows: [] };
  }

  start(): void {
    if (this.load(localStorage.getItem(this.memory))) this.tell(this.say("restored"));
    if (this.form.dataset.pig) this.addPigs([this.form.dataset.pig]);
    this.show();
    if (this.sheet.settings.date) this.grid.focus({ row: 0, column: "pig" });
    else this.part("[name=date]").focus();

    const { body } = this.grid;
    this.form.addEventListener("submit", (event) => event.preventDefault());
    this.form.addEventListener("input", ({ target }) => this.typed(target as Field));
    body.addEventListener("keydown", (event) => this.pressed(event));
    body.addEventListener("paste", (event) => this.pasted(event));
    body.addEventListener("click", ({ target }) => {
      if (target instanceof HTMLButtonElement) this.answerQuery(this.grid.placeOf(target) as Place);
    });
    this.part("#round-save").addEventListener("click", () => void this.save());
    this.part("#round-undo").addEventListener("click", () => this.undo());
    this.part("#round-clear").addEventListener("click", () => this.change(() => (this.sheet.rows = [])));
    this.part("#round-prefill").addEventListener("change", ({ target }) => void this.prefill(target as Field));
    document.addEventListener("keydown", (event) => {
      if (!(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "s") return;
      event.preventDefault();
      void this.save();
    });
    // Two tabs share one draft, so neither may write an older one over it.
    addEventListener("storage", ({ key, newValue }) => {
      if (key !== this.memory) return;
      if (!this.load(newValue)) this.sheet.rows = [];
      this.show();
    });
  }

  private part<Kind extends HTMLElement>(selector: string): Kind {
    return this.form.querySelector(selector) as Kind;
  }

  private readFields(): Settings {
    const valueOf = (field: Field) => ("checked" in field && field.type === "checkbox" && !field.checked ? "" : field.value);
    return Object.fromEntries(this.fields.map((field) => [field.name, valueOf(field)]));
  }

  private load(stored: string | null): boolean {
    if (stored) this.sheet = JSON.parse(stored) as Sheet;
    return Boolean(stored);
  }

  private show(): void {
    for (const field of this.fields) {
      if (field.type !== "checkbox") field.value = this.sheet.settings[field.name] ?? "";
    }
    this.grid.draw(this.sheet);
    this.grid.mark((this.marks = []));
    this.keep(0);
  }

  /** After every edit: into the browser's storage at once, and to the server's check after a pause. */
  private keep(wait = CHECK_AFTER_MS): void {
    if (usedRows(this.sheet).length) localStorage.setItem(this.memory, JSON.stringify(this.sheet));
    else localStorage.removeItem(this.memory);
    this.part<HTMLButtonElement>("#round-undo").disabled = this.undos.length === 0;
    this.edits++;
    clearTimeout(this.timer);
    this.timer = window.setTimeout(() => void this.attempt(() => this.check()), wait);
  }

  private remember(): void {
    if (this.undos.push(JSON.stringify(this.sheet)) > MOST_UNDOS) this.undos.shift();
    this.typingIn = null;
  }

  private change(edit: () => unknown): void {
    this.remember();
    this.tell();
    edit();
    this.show();
  }

  private undo(): void {
    this.typingIn = null;
    if (this.load(this.undos.pop() ?? null)) this.show();
  }

  private typed(field: Field): void {
    const place = this.grid.placeOf(field);
    if (!place && !field.name) return;
    if (this.typingIn !== field) this.remember();
    this.typingIn = field;
    if (place) {
      rowAt(this.sheet, place.row)[place.column] = field.value;
      this.grid.grow(this.sheet);
    } else this.sheet.settings = this.readFields();
    if (field.type === "checkbox") this.grid.draw(this.sheet);
    this.keep();
  }

  private pressed(event: KeyboardEvent): void {
    const place = this.grid.placeOf(event.target);
    if (!place || event.isComposing || event.altKey || !(event.target instanceof HTMLInputElement)) return;
    const withControl = event.ctrlKey || event.metaKey;
    if (withControl && event.key === "z") this.undo();
    else if (withControl && event.key === "Enter") this.answerQuery(place);
    else if (event.key === "F2") event.target.selectionStart = event.target.value.length;
    else if (withControl || !this.grid.move(event, place)) return;
    event.preventDefault();
  }

  private answerQuery(place: Place): void {
    if (this.marks[place.row]?.[place.column]?.outcome !== "queried") return;
    this.remember();
    confirm(this.sheet, rowAt(this.sheet, place.row), place.column);
    this.grid.focus(place);
    this.keep(0);
  }

  private pasted(event: ClipboardEvent): void {
    const place = this.grid.placeOf(event.target);
    const text = event.clipboardData?.getData("text/plain") ?? "";
    if (!place || !/[\t\r\n]/.test(text)) return;
    event.preventDefault();
    const block = readBlock(text);
    const refuse = (cause: string) => this.tell(this.say(cause, { count: this.mostRows }), "warning");
    if (block.length > 2 * this.mostRows) return refuse("tooLong"); // before the work of laying it out
    const layout = layOut(block, columnsOf(this.sheet), place.column);
    const { leftOut, fault } = layout;
    const first = firstRowFor(this.sheet, place.row, layout);
    if (fault) return refuse(fault);
    if (first + layout.rows.length > this.mostRows) return refuse("tooLong");
    this.change(() => {
      const unitsOf = (analyte: string) =>
        [...this.part<HTMLSelectElement>(`[name="${analyte}.unit"]`).options].map(({ value }) => value);
      pasteInto(this.sheet, first, layout, unitsOf);
    });
    if (first !== place.row) this.grid.focus({ row: first, column: "pig" });
    if (leftOut.length) this.tell(this.say("leftOut", { columns: leftOut.join(", ") }), "warning");
  }

  private async prefill(choice: Field): Promise<void> {
    const query = new URLSearchParams();
    if (choice.value !== "last") query.set("pen", choice.value);
    if (this.sheet.settings.date) query.set("date", this.sheet.settings.date);
    choice.value = "";
    await this.attempt(async () => {
      const { tags } = await requestJson<{ tags: string[] }>(`${this.url}pigs/?${query}`);
      const first = usedRows(this.sheet).length;
      if (first + tags.length > this.mostRows) return this.tell(this.say("tooLong", { count: this.mostRows }), "warning");
      this.change(() => this.addPigs(tags));
      if (usedRows(this.sheet).length === first) this.tell(this.say("nobody"));
      else this.grid.focus({ row: first, column: "E2.1" });
    });
  }

  private addPigs(tags: string[]): void {
    const rows = usedRows(this.sheet);
    const listed = new Set(rows.map(({ pig }) => pig?.trim().toLowerCase()));
    this.sheet.rows = [...rows, ...tags.filter((tag) => !listed.has(tag.toLowerCase())).map((pig) => ({ pig }))];
  }

  /** Whether the marks are those of what stands in the grid now. */
  private async check(): Promise<boolean> {
    const { edits, sheet } = this;
    const rows = usedRows(sheet);
    const canBeChecked = Boolean(sheet.settings.date) && rows.length > 0;
    const checked = canBeChecked ? await requestJson<Checked>(`${this.url}check/`, requestOf(sheet)) : undefined;
    if (edits !== this.edits) return false;
    const unitOf = (column: Place["column"]) => sheet.settings[`${analyteOf(column)}.unit`] ?? "";
    this.marks = checked?.rows.map((row, index) => marksOf(rows[index] ?? {}, row, unitOf, this.say)) ?? [];
    this.grid.mark(this.marks);
    this.summarise(rows.length > 0 && !checked);
    this.warn();
    return true;
  }

  private summarise(needsDate: boolean): void {
    const outcomes = this.marks.flatMap((row) => Object.values(row)).map(({ outcome }) => outcome);
    const badges = BADGES.flatMap(([outcome, look]) => {
      const count = outcomes.filter((one) => one === outcome).length;
      const badge = { className: `badge ${look}`, textContent: this.say(outcome, { count }) };
      return count ? [Object.assign(document.createElement("span"), badge)] : [];
    });
    this.part("#round-summary").replaceChildren(...(needsDate ? [this.say("needsDate")] : badges));
    this.part("#round-reason").hidden = !outcomes.includes("changed");
  }

  private async save(): Promise<void> {
    if (this.isSaving || !this.part<HTMLInputElement>("[name=date]").reportValidity()) return;
    this.isSaving = true;
    clearTimeout(this.timer);
    await this.attempt(async () => {
      while (!(await this.check()));
      if (this.marks.some((row) => Object.values(row).some(blocksSaving))) {
        this.warn(this.say("notSaved"));
        return this.grid.focusFirstProblem();
      }
      const { edits } = this;
      const { counts } = await requestJson<Checked>(this.url, requestOf(this.sheet));
      // What was typed while it was being saved stays, beside what is now on record.
      if (edits === this.edits) this.change(() => this.startAfresh());
      else this.keep(0);
      this.tell(this.say("saved", { added: 0, changed: 0, unchanged: 0, ...counts }), "success");
    });
    this.isSaving = false;
  }

  private startAfresh(): void {
    this.sheet = { settings: { ...this.sheet.settings, reason: "" }, rows: [] };
    this.grid.focus({ row: 0, column: "pig" });
    scrollTo(0, 0);
  }

  private async attempt(work: () => Promise<unknown>): Promise<void> {
    try {
      await work();
    } catch (error) {
      this.warn(error instanceof RefusedError ? error.message : this.say("offline"));
      if (error instanceof RefusedError && "reason" in error.fields) {
        this.part("#round-reason").hidden = false;
        this.part("[name=reason]").focus();
      }
    }
  }

  private tell(message = "", look = "info"): void {
    Object.assign(this.part("#round-notice"), { textContent: message, className: `notice ${look}`, hidden: !message });
  }

  private warn(message = ""): void {
    Object.assign(this.part("[role=alert]"), { textContent: message, hidden: !message });
  }
}
