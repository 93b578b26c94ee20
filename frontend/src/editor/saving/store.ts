import type { LabelBody } from "../api";
import type { Revision, Task } from "../types";

export type Problem = { kind: "refused"; detail: string } | { kind: "conflict"; theirs: Revision };

export interface Entry {
  frame: { id: number; name: string; task: Task };
  body: LabelBody;
  /** The tab that made it. */
  owner: string;
  /** When to send it, in milliseconds since 1970. */
  due: number;
  /** Set once the server may have it or another save may build on it. It is never replaced after that. */
  sealed: boolean;
  problem?: Problem;
}

export type Shelf = Pick<Storage, "getItem" | "setItem" | "removeItem" | "key" | "length">;

/**
 * Saves that the server has yet to confirm. They are in `localStorage` because it is written before the edit's
 * event returns, and each has a key of its own so that tabs never overwrite each other's.
 */
export class Store {
  /** What the browser had no room for, and would lose with the page. */
  private readonly overflow = new Map<string, Entry>();

  constructor(
    private readonly shelf: Shelf,
    private readonly prefix: string,
  ) {}

  get durable(): boolean {
    return this.overflow.size === 0;
  }

  get(id: string | null): Entry | undefined {
    if (id === null) return undefined;
    const text = this.shelf.getItem(this.prefix + id);
    return this.overflow.get(id) ?? (text === null ? undefined : (JSON.parse(text) as Entry));
  }

  all(): Entry[] {
    const ids = new Set(this.overflow.keys());
    for (let i = 0; i < this.shelf.length; i++) {
      const key = this.shelf.key(i);
      if (key?.startsWith(this.prefix)) ids.add(key.slice(this.prefix.length));
    }
    return [...ids].flatMap((id) => this.get(id) ?? []).sort((a, b) => a.due - b.due);
  }

  put(entry: Entry): void {
    try {
      this.shelf.setItem(this.prefix + entry.body.id, JSON.stringify(entry));
      this.overflow.delete(entry.body.id);
    } catch {
      this.overflow.set(entry.body.id, entry);
    }
  }

  remove({ body }: Entry): void {
    this.shelf.removeItem(this.prefix + body.id);
    this.overflow.delete(body.id);
  }
}
