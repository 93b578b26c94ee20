const DEPTH = 200;

/** Undo and redo over values that are never changed in place. */
export class History<Value> {
  private past: Value[] = [];
  private future: Value[] = [];
  private lastGroup: string | undefined;

  constructor(public present: Value) {}

  get canUndo(): boolean {
    return this.past.length > 0;
  }

  get canRedo(): boolean {
    return this.future.length > 0;
  }

  /** Changes that follow each other in one `group`, such as nudges to one box, are undone together. */
  push(value: Value, group?: string): void {
    if (group === undefined || group !== this.lastGroup) this.past.push(this.present);
    if (this.past.length > DEPTH) this.past.shift();
    this.present = value;
    this.future = [];
    this.lastGroup = group;
  }

  /** Change every step, so that no undo or redo brings back what is taken out. */
  rewrite(change: (value: Value) => Value): void {
    this.past = this.past.map(change);
    this.present = change(this.present);
    this.future = this.future.map(change);
  }

  undo(): void {
    this.move(this.past, this.future);
  }

  redo(): void {
    this.move(this.future, this.past);
  }

  private move(from: Value[], to: Value[]): void {
    const value = from.pop();
    if (value === undefined) return;
    to.push(this.present);
    this.present = value;
    this.lastGroup = undefined;
  }
}
