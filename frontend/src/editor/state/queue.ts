import type { Api } from "../api";
import type { Config, Frame } from "../types";
import type { Draft } from "./draft";

const AHEAD = 3;
const BEHIND = 50;
const RECOUNT_MS = 15_000; // in between, this tab counts down by itself
const MOST_EXCLUDED = 500; // the API's limit

/** The frames that this tab has been through and those it holds ready, with a place among them. */
export class Queue {
  /** Frames left to do, or null until the server has said. */
  remaining: number | null = null;
  private drafts: Draft[] = [];
  private index = 0;
  private seen: number[] = [];
  private fetching: Promise<void> | null = null;
  private doneCount = 0;
  private countedAt = -Infinity;

  constructor(
    private readonly config: Config,
    private readonly api: Api,
    private readonly toDraft: (frame: Frame) => Draft,
    private readonly allSaved: () => boolean,
  ) {
    if (config.frame) this.append([config.frame]);
  }

  /** The frame at this distance from the current one. */
  at(offset: number): Draft | undefined {
    return this.drafts[this.index + offset];
  }

  find(frame: number): Draft | undefined {
    return this.drafts.find((draft) => draft.frame.id === frame);
  }

  /** One place past the last frame is the end of the queue. */
  step(by: 1 | -1): void {
    this.index = Math.min(Math.max(this.index + by, 0), this.drafts.length);
    if (this.index > BEHIND) {
      this.drafts.shift();
      this.index--;
    }
  }

  replace(frame: Frame): void {
    this.drafts = this.drafts.map((draft) => (draft.frame.id === frame.id ? this.toDraft(frame) : draft));
  }

  countDone(): void {
    this.doneCount++;
    if (this.remaining) this.remaining--;
  }

  /** Forget what was passed, so that skipped frames come round again. */
  restart(): void {
    [this.drafts, this.seen, this.index] = [[], [], 0];
    this.countedAt = -Infinity;
  }

  /** The current frame and those after it. */
  upcoming(): Draft[] {
    return this.drafts.slice(this.index);
  }

  topUp(): Promise<void> {
    const count = AHEAD + 1 - this.upcoming().length;
    if (count <= 0 || this.config.mode === "view") return Promise.resolve();
    return (this.fetching ??= this.fetch(count).finally(() => (this.fetching = null)));
  }

  private async fetch(count: number): Promise<void> {
    const [wasSaved, doneBefore] = [this.allSaved(), this.doneCount];
    const recount = performance.now() - this.countedAt > RECOUNT_MS;
    const { frames, remaining } = await this.api.queue(this.seen, count, recount);
    this.append(frames.filter(({ id }) => !this.find(id)));
    if (remaining === null) return;
    this.countedAt = performance.now();
    // The server's count still includes finished frames whose saves are on their way.
    if (this.remaining === null || (wasSaved && doneBefore === this.doneCount)) this.remaining = remaining;
  }

  private append(frames: Frame[]): void {
    this.drafts.push(...frames.map(this.toDraft));
    this.seen = [...this.seen, ...frames.map(({ id }) => id)].slice(-MOST_EXCLUDED);
  }
}
