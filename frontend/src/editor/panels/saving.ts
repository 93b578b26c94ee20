import { clone, part, show, word } from "../../charts/page";
import { formatMoment } from "../../charts/time";
import { whenChanged } from "../../charts/when-changed";
import type { Outbox } from "../saving/outbox";
import type { Entry } from "../saving/store";
import type { Editor } from "../state/editor";
import type { Session } from "../state/session";
import type { Toolbox } from "../tools/toolbox";
import type { Revision, Shapes } from "../types";
import { report } from "./messages";

const LONGEST_HOLD_MS = 3000;

/** The save state, and a notice for each save that needs the person to decide. */
export function mountSaving(editor: Editor, toolbox: Toolbox, session: Session, outbox: Outbox): void {
  const { config } = editor;
  let entries: Entry[] = [];
  let leave: (() => void) | undefined;

  function state(): string {
    if (entries.some(({ problem }) => problem)) return "problem";
    if (outbox.obstacle) return outbox.store.durable ? outbox.obstacle : "no-room";
    if (editor.unclassed) return "unclassed";
    return entries.length ? "saving" : "saved";
  }

  function summary(shapes: Shapes): string {
    const counts = new Map<string, number>();
    for (const { label } of shapes) counts.set(label, (counts.get(label) ?? 0) + 1);
    const parts = [...counts].map(([label, count]) => `${count} × ${editor.className(label) ?? label}`);
    return parts.join(", ") || word("no-shapes");
  }

  function onClick(notice: HTMLElement, name: string, act: () => unknown): void {
    part(name, notice).addEventListener("click", () => {
      Promise.resolve(act()).catch(report);
      editor.changed();
    });
  }

  function conflictNotice(entry: Entry, theirs: Revision): HTMLElement {
    const notice = clone("conflict");
    const time = formatMoment(theirs.created_at, config.time_zone);
    const name = theirs.author ?? word("someone");
    show("message", word("conflict", { frame: entry.frame.name, name, time }), notice);
    show("mine", summary(outbox.newest(entry).body.shapes), notice);
    show("theirs", summary(theirs.shapes), notice);
    part("compare", notice).hidden = entry.frame.id !== editor.draft?.frame.id;
    onClick(notice, "compare", () => {
      editor.comparison = editor.comparison ? null : theirs.shapes;
      part("compare", notice).setAttribute("aria-pressed", String(editor.comparison !== null));
    });
    onClick(notice, "keep", () => session.keepMine(entry, theirs.id));
    onClick(notice, "take", () => session.takeStored(entry));
    return notice;
  }

  function refusalNotice(entry: Entry, detail: string): HTMLElement {
    const notice = clone("refusal");
    show("message", word("refused", { frame: entry.frame.name, detail }), notice);
    onClick(notice, "retry", () => outbox.retry(entry));
    onClick(notice, "discard", () => confirm(word("confirm-discard")) && session.takeStored(entry));
    return notice;
  }

  function notices(entry: Entry): HTMLElement[] {
    const { problem, frame } = entry;
    if (!problem) return [];
    const notice =
      problem.kind === "conflict" ? conflictNotice(entry, problem.theirs) : refusalNotice(entry, problem.detail);
    const link = part<HTMLAnchorElement>("open", notice);
    link.href = `${config.pages}label/${frame.task}/?frame=${frame.id}`;
    link.hidden = frame.id === editor.draft?.frame.id;
    return [notice];
  }

  outbox.onChange = () => {
    entries = outbox.store.all();
    // At once rather than at the next paint, so that it never says "Saved" of an edit that is not.
    showState();
    editor.changed();
    if (state() !== "saving") leave?.();
  };

  function showState(): void {
    const count = new Set(entries.map(({ frame }) => frame.id)).size;
    part("save-state").dataset.state = state();
    show("save-state", word(`save-${state()}`, { count }));
    part("signed-out").hidden = outbox.obstacle !== "signed-out";
  }

  const onProblems = whenChanged();
  editor.watch(() => {
    showState();
    const stuck = entries.some(({ problem }) => problem) ? entries : [];
    onProblems([editor.draft, ...stuck.map(({ body, problem }) => body.id + problem?.kind)], () => {
      editor.comparison = null;
      part("problems").replaceChildren(...stuck.flatMap(notices));
    });
  });

  const flush = (): void => void outbox.flush();
  addEventListener("storage", () => outbox.wake());
  addEventListener("online", flush);
  addEventListener("pagehide", flush);
  document.addEventListener("visibilitychange", flush);
  addEventListener("beforeunload", (event) => {
    const halfMade = editor.unclassed || toolbox.outlining || toolbox.dragging;
    if (halfMade || outbox.obstacle || !outbox.store.durable) event.preventDefault();
  });
  // Only the editor sends saves, so a link waits for them: the next page must count the frame just finished.
  document.addEventListener("click", (event) => {
    const link = (event.target as Element).closest<HTMLAnchorElement>("a[href]:not([target])");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey || state() !== "saving") return;
    event.preventDefault();
    const timer = setTimeout(() => leave?.(), LONGEST_HOLD_MS);
    leave = () => {
      leave = undefined;
      clearTimeout(timer);
      location.assign(link.href);
    };
    flush();
  });
  outbox.wake();
}
