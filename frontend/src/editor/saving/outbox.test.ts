import fc from "fast-check";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { ApiError, type LabelBody } from "../api";
import { newShape } from "../shapes";
import { Outbox } from "./outbox";
import { type Shelf, Store } from "./store";

fc.configureGlobal({ seed: 1, numRuns: 150 });

const FAULTS = ["none", "request-lost", "answer-lost", "server-error", "signed-out"] as const;
const LATENCY_MS = 100;

/** Follows the rules of the labels API: a repeated id adds nothing, and a stale base is a conflict. */
class Server {
  fault: (typeof FAULTS)[number] = "none";
  readonly revisions = new Map<string, LabelBody & { conflicted: boolean }>();
  readonly heads = new Map<number, LabelBody>();

  async receive(frame: number, body: LabelBody): Promise<void> {
    const { fault } = this;
    await new Promise((resolve) => setTimeout(resolve, LATENCY_MS));
    if (fault === "request-lost") throw new TypeError("Failed to fetch");
    if (fault === "server-error" || fault === "signed-out") throw new ApiError(fault === "signed-out" ? 401 : 502, {});
    if (body.shapes[0].label === "wrong") throw new ApiError(400, { detail: "No such class." });
    const head = this.heads.get(frame);
    if (!this.revisions.has(body.id)) {
      const conflicted = body.based_on !== (head?.id ?? null);
      this.revisions.set(body.id, { ...body, conflicted });
      if (!conflicted) this.heads.set(frame, body);
    }
    if (fault === "answer-lost") throw new TypeError("Failed to fetch");
    if (head && this.revisions.get(body.id)?.conflicted) {
      throw new ApiError(409, { theirs: { ...head, author: "Other", source: "editor", created_at: "" } });
    }
  }

  label(frame: number): string | undefined {
    return this.heads.get(frame)?.shapes[0].label;
  }
}

class Storage implements Shelf {
  full = false;

  constructor(public items = new Map<string, string>()) {}

  getItem = (key: string) => this.items.get(key) ?? null;
  removeItem = (key: string) => void this.items.delete(key);
  key = (index: number) => [...this.items.keys()][index] ?? null;

  setItem(key: string, value: string): void {
    if (this.full) throw new Error("QuotaExceededError");
    this.items.set(key, value);
  }

  get length(): number {
    return this.items.size;
  }
}

/** An open editor. Like the real one, it goes on from unsent work if there is any, else from the server's. */
class Tab {
  readonly outbox: Outbox;
  readonly storage: Storage;
  private readonly bases = new Map<number, string | null>();

  constructor(server: Server, storage: Storage) {
    this.storage = new Storage(storage.items);
    this.outbox = new Outbox(new Store(this.storage, "outbox:"), (frame, body) => server.receive(frame, body));
    for (const frame of [1, 2])
      this.bases.set(frame, (this.outbox.resume(frame) ?? server.heads.get(frame))?.id ?? null);
    this.outbox.wake();
  }

  edit(frame: number, label: string, finished = false): void {
    const { id } = this.outbox.add(
      { id: frame, name: "frame.jpg", task: "eyes" },
      {
        based_on: this.bases.get(frame) ?? null,
        finished,
        shapes: [newShape({ label })],
        hormones_visible: false,
        prelabels_visible: false,
        seconds: 1,
      },
    );
    this.bases.set(frame, id);
  }

  /** As in a crash: nothing more is sent or stored, though a request already on its way may arrive. */
  close(): void {
    this.storage.items = new Map();
  }

  get entries() {
    return this.outbox.store.all();
  }
}

const wait = (ms = 60_000) => vi.advanceTimersByTimeAsync(ms);
let server: Server;
let storage: Storage;

function start(): void {
  vi.clearAllTimers();
  [server, storage] = [new Server(), new Storage()];
}

beforeEach(() => {
  vi.useFakeTimers();
  start();
});
afterEach(() => void vi.useRealTimers());

test("whatever the network does and whenever the tab dies, the last edit is stored, once, without conflict", async () => {
  const steps = fc.oneof(
    { weight: 3, arbitrary: fc.record({ frame: fc.constantFrom(1, 2), finished: fc.boolean() }) },
    { weight: 3, arbitrary: fc.record({ pause: fc.constantFrom(1, 50, 150, 700, 3000) }) },
    { weight: 2, arbitrary: fc.record({ fault: fc.constantFrom(...FAULTS) }) },
    { weight: 1, arbitrary: fc.constant({ crash: true }) },
  );
  await fc.assert(
    fc.asyncProperty(fc.array(steps, { maxLength: 40, size: "max" }), async (story) => {
      start();
      let tab = new Tab(server, storage);
      const last = new Map<number, string>();
      for (const [number, step] of story.entries()) {
        if ("frame" in step) {
          tab.edit(step.frame, `edit ${number}`, step.finished);
          last.set(step.frame, `edit ${number}`);
        } else if ("pause" in step) await wait(step.pause);
        else if ("fault" in step) server.fault = step.fault;
        else {
          tab.close();
          tab = new Tab(server, storage);
        }
      }
      server.fault = "none";
      await wait();

      const stored = [...server.revisions.values()];
      expect([server.label(1), server.label(2)]).toEqual([last.get(1), last.get(2)]);
      expect(stored.filter(({ conflicted }) => conflicted)).toEqual([]);
      expect(stored.reduce((sum, { seconds }) => sum + seconds, 0)).toBe(
        story.filter((step) => "frame" in step).length,
      );
      expect([tab.entries, tab.outbox.obstacle]).toEqual([[], null]);
    }),
  );
});

test("edits in quick succession make one revision", async () => {
  const tab = new Tab(server, storage);
  for (const label of ["a", "b", "c"]) tab.edit(1, label);
  await wait();
  expect([server.revisions.size, server.label(1)]).toEqual([1, "c"]);
});

test("two open tabs store a save once", async () => {
  const [first, second] = [new Tab(server, storage), new Tab(server, storage)];
  server.fault = "answer-lost";
  first.edit(1, "a");
  second.outbox.wake();
  await wait();
  server.fault = "none";
  await wait();
  expect([server.revisions.size, first.entries]).toEqual([1, []]);
});

test.each([
  ["signed-out", "signed-out"],
  ["request-lost", "unreachable"],
  ["server-error", "unreachable"],
] as const)("%s is reported as %s, and the save is kept", async (fault, obstacle) => {
  const tab = new Tab(server, storage);
  server.fault = fault;
  tab.edit(1, "a");
  await wait();
  expect([tab.outbox.obstacle, tab.entries.length]).toEqual([obstacle, 1]);
});

async function conflict(): Promise<Tab> {
  const [mine, theirs] = [new Tab(server, storage), new Tab(server, new Storage())];
  theirs.edit(1, "theirs");
  await wait();
  mine.edit(1, "mine");
  await wait();
  mine.edit(1, "mine, later");
  mine.edit(2, "another frame");
  await wait();
  return mine;
}

test("a conflict holds back its own frame only, and outlasts the tab", async () => {
  (await conflict()).close();
  const reopened = new Tab(server, storage);
  await wait();
  expect([server.label(1), server.label(2)]).toEqual(["theirs", "another frame"]);
  expect(reopened.entries.map(({ problem }) => problem?.kind)).toEqual(["conflict", undefined]);
});

test("keeping mine stores my newest work over theirs", async () => {
  const tab = await conflict();
  tab.outbox.overrule(tab.entries[0], server.heads.get(1)?.id ?? "");
  await wait();
  expect([server.label(1), tab.entries]).toEqual(["mine, later", []]);
});

test("taking theirs drops all my unsent work on that frame", async () => {
  const tab = await conflict();
  tab.outbox.discard(tab.entries[0]);
  await wait();
  expect([server.label(1), tab.entries]).toEqual(["theirs", []]);
});

test("a refused save waits with its reason, until an edit puts it right", async () => {
  const tab = new Tab(server, storage);
  tab.edit(1, "wrong");
  await wait();
  expect(tab.entries.map(({ problem }) => problem)).toEqual([{ kind: "refused", detail: "No such class." }]);
  tab.edit(1, "right");
  await wait();
  expect([server.label(1), tab.entries]).toEqual(["right", []]);
});

test("a full browser still saves, and says that the work would not outlast the page", async () => {
  const tab = new Tab(server, storage);
  tab.storage.full = true;
  tab.edit(1, "a");
  expect(tab.outbox.store.durable).toBe(false);
  await wait();
  expect([server.label(1), tab.outbox.store.durable]).toEqual(["a", true]);
});
