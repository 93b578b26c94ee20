import { ApiError, type LabelBody } from "../api";
import { uuid } from "../uuid";
import type { Entry, Problem, Store } from "./store";

const DEBOUNCE_MS = 700;
const OTHER_TABS_WAIT_MS = 1500; // so that a tab that is still open sends, or replaces, its own saves
const RETRY_MS = [1000, 2000, 4000, 8000];
const PASSING_ERRORS = [401, 408, 429];

export type Obstacle = "unreachable" | "signed-out";
type Send = (frame: number, body: LabelBody) => Promise<unknown>;

/**
 * Gets saves to the server. A save's id becomes its revision's id, so the next one can be based on it at once;
 * it waits until that base is confirmed. Sending one twice, or from two tabs, stores it once.
 */
export class Outbox {
  obstacle: Obstacle | null = null;
  onChange = (): void => {};
  private readonly owner = uuid();
  private sending = false;
  private failedRounds = 0;
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    readonly store: Store,
    private readonly send: Send,
  ) {}

  add(frame: Entry["frame"], fields: Omit<LabelBody, "id">): LabelBody {
    const due = Date.now() + (fields.finished ? 0 : DEBOUNCE_MS);
    const entry: Entry = { frame, body: { ...fields, id: uuid() }, owner: this.owner, due, sealed: false };
    const base = this.store.get(fields.based_on);
    if (base && (!base.sealed || base.problem?.kind === "refused")) this.replace(base, entry);
    else this.store.put(entry);
    this.wake();
    return entry.body;
  }

  /** The newest unconfirmed save of a frame, for work to go on from. */
  resume(frame: number): LabelBody | undefined {
    const entry = this.store.all().findLast((entry) => entry.frame.id === frame);
    if (!entry) return undefined;
    const newest = this.newest(entry);
    this.store.put({ ...newest, sealed: true });
    return newest.body;
  }

  /** The last of the saves that wait behind this one, or itself. */
  newest(entry: Entry): Entry {
    const next = this.successor(entry);
    return next ? this.newest(next) : entry;
  }

  /** Settle a conflict by saving this side's newest work over the other's. */
  overrule(entry: Entry, theirs: string): LabelBody {
    const body = this.add(entry.frame, { ...this.newest(entry).body, based_on: theirs });
    this.discard(entry);
    return body;
  }

  /** Give up a save, with those that wait behind it. */
  discard(entry: Entry): void {
    const next = this.successor(entry);
    if (next) this.discard(next);
    this.store.remove(entry);
    this.wake();
  }

  retry(entry: Entry): void {
    this.store.put({ ...entry, problem: undefined });
    void this.flush();
  }

  /** Look again at what is stored, and send it when it is due. */
  wake(): void {
    clearTimeout(this.timer);
    const dues = this.ready().map((entry) => this.dueHere(entry));
    if (dues.length === 0) this.obstacle = null;
    else if (!this.sending) {
      const pause = this.obstacle ? RETRY_MS[Math.min(this.failedRounds, RETRY_MS.length) - 1] : 0;
      this.timer = setTimeout(() => void this.flush(0), Math.max(Math.min(...dues) - Date.now(), pause));
    }
    this.onChange();
  }

  /** Send what is due within `aheadMs`; by default, all that this tab is holding back. */
  async flush(aheadMs = DEBOUNCE_MS): Promise<void> {
    if (this.sending) return;
    this.sending = true;
    const tried = new Set<string>();
    const next = (): Entry | undefined =>
      this.ready().find((entry) => !tried.has(entry.body.id) && this.dueHere(entry) <= Date.now() + aheadMs);
    let obstacle: Obstacle | null = null;
    for (let entry = next(); entry; entry = next()) {
      tried.add(entry.body.id);
      obstacle = (await this.deliver(entry)) ?? obstacle;
    }
    if (tried.size) {
      this.obstacle = obstacle;
      this.failedRounds = obstacle ? this.failedRounds + 1 : 0;
    }
    this.sending = false;
    this.wake();
  }

  private async deliver(entry: Entry): Promise<Obstacle | null> {
    this.store.put({ ...entry, sealed: true });
    try {
      await this.send(entry.frame.id, entry.body);
      this.store.remove(entry);
    } catch (error) {
      if (!(error instanceof ApiError) || error.status >= 500) return "unreachable";
      if (PASSING_ERRORS.includes(error.status)) return error.status === 401 ? "signed-out" : "unreachable";
      const { theirs } = error.body;
      this.hold(entry, theirs ? { kind: "conflict", theirs } : { kind: "refused", detail: error.message });
    }
    return null;
  }

  private hold(entry: Entry, problem: Problem): void {
    if (!this.store.get(entry.body.id)) return; // another tab has dealt with it
    const next = this.successor(entry);
    // Every save holds the whole frame, so a later one may have put right what was refused.
    if (next && problem.kind === "refused") this.replace(entry, next);
    else this.store.put({ ...entry, sealed: true, problem });
  }

  /** Let `next` stand in for a save that the server does not have. */
  private replace(earlier: Entry, next: Entry): void {
    const body = {
      ...next.body,
      based_on: earlier.body.based_on,
      seconds: earlier.body.seconds + next.body.seconds,
    };
    this.store.put({ ...next, body, due: Math.min(earlier.due, next.due) });
    this.store.remove(earlier);
  }

  private successor({ body }: Entry): Entry | undefined {
    return this.store.all().find((entry) => entry.body.based_on === body.id);
  }

  private ready(): Entry[] {
    const entries = this.store.all();
    const waiting = new Set<string | null>(entries.map(({ body }) => body.id));
    return entries.filter(({ body, problem }) => !problem && !waiting.has(body.based_on));
  }

  private dueHere({ owner, due }: Entry): number {
    // A date far ahead means that the clock has been put back since.
    if (due > Date.now() + DEBOUNCE_MS) return 0;
    return owner === this.owner ? due : due + OTHER_TABS_WAIT_MS;
  }
}
