import type { Config } from "../types";

interface Values {
  /** Pre-labels that the model is less sure of than this are hidden. */
  threshold: number;
  /** Whether new pixels stop at other pigs' masks. */
  keepApart: boolean;
  /** Whether her hormones stand beside an eye. */
  hormones: boolean;
}

/** What this browser remembers of a person's choices, for each farm and task. */
export class Settings {
  values: Readonly<Values> = { threshold: 0, keepApart: false, hormones: true };
  private readonly key: string;

  constructor({ user_id, api, task }: Config) {
    this.key = `sowsight-editor:${user_id}:${api}:${task}`;
    this.values = { ...this.values, ...(JSON.parse(localStorage.getItem(this.key) ?? "{}") as Partial<Values>) };
  }

  set(changes: Partial<Values>): void {
    this.values = { ...this.values, ...changes };
    try {
      localStorage.setItem(this.key, JSON.stringify(this.values));
    } catch {
      // A full browser keeps the choice until the page is closed.
    }
  }
}
