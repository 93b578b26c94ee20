import { type Api, ApiError } from "../api";
import { prepareOutlines } from "../canvas/outlines";
import type { Outbox } from "../saving/outbox";
import type { Entry } from "../saving/store";
import type { Unclassed } from "../saving/unclassed";
import { sameShapes } from "../shapes";
import type { Frame, Verdict } from "../types";
import { Draft } from "./draft";
import type { Editor } from "./editor";
import { History } from "./history";
import { Images } from "./images";
import { Queue } from "./queue";

const LONGEST_PAUSE_S = 120; // a longer gap between saves was a break, not work
const PREPARE_AFTER_MS = 60; // getting the next frames ready must not hold up this one's paint

/** Moves through the queue, and turns edits and verdicts into saves. */
export class Session {
  readonly queue: Queue;
  phase: "loading" | "ready" | "end" | "failed" = "loading";
  failure: unknown;
  private readonly images = new Images();
  private clock = performance.now();
  private reviewing = false;
  private visit = 0;

  constructor(
    private readonly editor: Editor,
    private readonly api: Api,
    private readonly outbox: Outbox,
    unclassed: Unclassed,
  ) {
    const labelling = editor.config.mode === "label";
    this.queue = new Queue(
      editor.config,
      api,
      (frame) => (labelling ? new Draft(frame, outbox.resume(frame.id), unclassed.on(frame.id)) : new Draft(frame)),
      () => outbox.store.all().length === 0,
    );
    editor.onEdit = (draft) => {
      unclassed.keep(draft.frame.id, draft.shapes);
      this.save(draft, draft.finished);
    };
  }

  /** Show the queue's current frame, waiting for it if need be. */
  async show(): Promise<void> {
    const visit = ++this.visit;
    this.phase = "loading";
    try {
      if (!this.queue.at(0)) {
        this.editor.open(null);
        await this.queue.topUp();
        if (visit !== this.visit) return;
      }
      const draft = this.queue.at(0) ?? null;
      this.editor.open(draft);
      const image = draft && (await this.images.get(draft.frame.image_url));
      if (visit !== this.visit) return;
      this.editor.image = image;
      this.phase = draft ? "ready" : "end";
      this.clock = performance.now();
      if (draft) setTimeout(() => void this.prepare(), PREPARE_AFTER_MS);
    } catch (error) {
      if (visit !== this.visit) return;
      [this.phase, this.failure] = ["failed", error];
    }
    this.editor.changed();
  }

  step(by: 1 | -1): void {
    this.queue.step(by);
    void this.show();
  }

  async restart(): Promise<void> {
    await this.outbox.flush();
    this.queue.restart();
    await this.show();
  }

  finish(): void {
    const { draft } = this.editor;
    if (!draft) return;
    if (!draft.finished) {
      if (!draft.frame.flag) this.queue.countDone();
      draft.dropWeak(this.editor.threshold);
      this.save(draft, true);
    } else if (draft.frame.flag) {
      // There is nothing to save, which is what clears a flag. If this fails, the frame just stays flagged.
      this.api.unflag(draft.frame.id).catch(() => {});
    }
    this.step(1);
  }

  /** A verdict waits for the server's answer, since the label may have changed under the reviewer. */
  async review(verdict: Verdict, comment = ""): Promise<void> {
    const { draft } = this.editor;
    if (!draft?.base || this.reviewing) return;
    this.reviewing = true;
    try {
      await this.api.review(draft.frame.id, draft.base.id, verdict, comment);
      if (draft.frame.state === "labelled") this.queue.countDone();
      draft.frame = { ...draft.frame, state: verdict, review: null };
      if (draft === this.editor.draft) this.step(1);
    } catch (error) {
      if (error instanceof ApiError && error.status === 409) await this.reload(draft.frame.id);
      throw error;
    } finally {
      this.reviewing = false;
    }
  }

  /** A flagged frame leaves the queues. */
  async flag(comment: string): Promise<void> {
    const { draft, config } = this.editor;
    if (!draft) return;
    await this.outbox.flush(); // a save that finishes the frame would clear a flag that overtook it
    await this.api.flag(draft.frame.id, comment);
    const queued = config.mode === "review" ? draft.frame.state === "labelled" : !draft.finished;
    if (queued && !draft.frame.flag) this.queue.countDone();
    draft.frame = { ...draft.frame, flag: { comment, by: null } };
    if (draft === this.editor.draft) this.step(1);
  }

  async unflag(): Promise<void> {
    const { draft } = this.editor;
    if (!draft) return;
    await this.api.unflag(draft.frame.id);
    draft.frame = { ...draft.frame, flag: null };
    this.editor.changed();
  }

  keepMine(entry: Entry, theirs: string): void {
    const body = this.outbox.overrule(entry, theirs);
    const draft = this.queue.find(entry.frame.id);
    if (!draft) return;
    draft.noteSave(body);
    draft.history = new History([...body.shapes, ...draft.shapes.filter(({ label }) => !label)]);
    this.editor.comparison = null;
  }

  /** Drop unsaved work for what the server has. It is fetched first, so that a failure drops nothing. */
  async takeStored(entry: Entry): Promise<void> {
    const frame = this.queue.find(entry.frame.id) && (await this.api.frame(entry.frame.id));
    this.outbox.discard(entry);
    if (frame) this.queue.replace(frame);
    await this.showIfReplaced();
  }

  /** Fetch new pre-labels for the frames that nobody has worked on. */
  async refreshPrelabels(busy: () => boolean): Promise<void> {
    const untouched = (draft: Draft): boolean =>
      !draft.touched && !draft.base && !(draft === this.editor.draft && busy());
    for (const draft of this.queue.upcoming().filter(untouched)) {
      const frame = await this.api.frame(draft.frame.id);
      if (!untouched(draft) || proposed(frame) === proposed(draft.frame)) continue;
      this.queue.replace(frame);
      await this.showIfReplaced();
    }
  }

  private async reload(frame: number): Promise<void> {
    this.queue.replace(await this.api.frame(frame));
    await this.showIfReplaced();
  }

  private async showIfReplaced(): Promise<void> {
    if (this.editor.draft && this.editor.draft !== this.queue.at(0)) await this.show();
  }

  private save(draft: Draft, finished: boolean): void {
    const shapes = draft.shapes.filter(({ label }) => label);
    const stored = draft.base?.shapes ?? (draft.sawPrelabels ? null : []);
    if (finished === draft.finished && stored && sameShapes(shapes, stored)) return;
    const seconds = Math.min((performance.now() - this.clock) / 1000, LONGEST_PAUSE_S);
    this.clock = performance.now();
    const { id, name, task } = draft.frame;
    const body = {
      based_on: draft.base?.id ?? null,
      finished,
      shapes,
      hormones_visible: draft.sawHormones,
      prelabels_visible: draft.sawPrelabels,
      seconds,
    };
    draft.noteSave(this.outbox.add({ id, name, task }, body));
  }

  private async prepare(): Promise<void> {
    const load = (): void => {
      const near = [0, 1, 2, -1].flatMap((offset) => this.queue.at(offset) ?? []);
      this.images.keepOnly(near.map(({ frame }) => frame.image_url));
      prepareOutlines(this.queue.at(1)?.shapes ?? []);
    };
    load();
    // A failure here is met again, and shown, when the person reaches the end of what is held.
    await this.queue.topUp().catch(() => {});
    load();
    this.editor.changed();
  }
}

/** A new model changes this, and so does a verdict on the contact sheet. */
function proposed({ prelabels }: Frame): string {
  return JSON.stringify([prelabels?.model, prelabels?.objects.map(({ id, label }) => [id, label])]);
}
