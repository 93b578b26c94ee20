import { TimeAxis } from "../../charts/axis";
import { drawHormones } from "../../charts/hormones";
import { part, show, word } from "../../charts/page";
import { DAY, formatMoment, toLocalInput, toSeconds } from "../../charts/time";
import type { Hormones } from "../../charts/types";
import { whenChanged } from "../../charts/when-changed";
import type { Api } from "../api";
import type { Commands } from "../commands";
import type { Editor } from "../state/editor";
import type { Session } from "../state/session";
import type { Frame } from "../types";
import { explain, report } from "./messages";
import type { Pigs } from "./pigs";

const FRESH_MS = 60_000;
const DAYS_EITHER_SIDE = 7;

/** Whose eye this is and when it was seen, with her hormones round that moment. */
export function mountSow(editor: Editor, session: Session, api: Api, pigs: Pigs): Commands {
  const { time_zone: zone, pages } = editor.config;
  const axis = new TimeAxis(zone, { gutter: 34 });
  const fetched = new Map<number, Promise<Hormones>>();
  const timeForm = part<HTMLFormElement>("time-form");
  const timeInput = part<HTMLInputElement>("time-input");
  let request = 0;
  let curvesShown = false;

  function hormonesOf(pig: number): Promise<Hormones> {
    let hormones = fetched.get(pig);
    if (!hormones) {
      fetched.set(pig, (hormones = api.hormones(pig)));
      hormones.catch(() => fetched.delete(pig));
      setTimeout(() => fetched.delete(pig), FRESH_MS);
    }
    return hormones;
  }

  async function drawCurves(pig: number | null, takenAt: string | null): Promise<void> {
    const mine = ++request;
    // Another sow's curves must never stand beside this eye, even for a moment.
    axis.clear();
    part("curves").replaceChildren();
    curvesShown = false;
    show("curves-note", pig === null ? word("needs-pig") : "");
    if (pig === null) return;
    try {
      const { results } = await hormonesOf(pig);
      if (mine !== request) return;
      show("curves-note", results.length === 0 ? word("no-results") : takenAt ? "" : word("needs-time"));
      if (results.length === 0) return;
      const moment = takenAt ? toSeconds(takenAt) : null;
      const reach = DAYS_EITHER_SIDE * DAY;
      axis.cover(
        moment === null ? results.map(({ drawn_at }) => toSeconds(drawn_at)) : [moment - reach, moment + reach],
      );
      const height = parseFloat(getComputedStyle(part("curves")).getPropertyValue("--curve-height"));
      drawHormones(part("curves"), axis, results, { height, moment });
      axis.addDates(part("curves"));
      curvesShown = true;
      if (editor.draft) editor.draft.sawHormones = true;
    } catch (error) {
      if (mine === request) show("curves-note", explain(error));
    }
  }

  async function correct(changes: Partial<Pick<Frame, "pig" | "taken_at">>): Promise<void> {
    const { draft } = editor;
    if (!draft) return;
    const { pig, pig_name, taken_at } = await api.correctFrame(draft.frame.id, changes);
    draft.frame = { ...draft.frame, pig, pig_name, taken_at };
    timeForm.hidden = true;
    editor.changed();
  }

  timeForm.addEventListener("submit", (event) => {
    event.preventDefault();
    correct({ taken_at: timeInput.value || null }).catch(report);
    (document.activeElement as HTMLElement | null)?.blur();
  });
  timeForm.addEventListener("keydown", ({ key }) => {
    if (key === "Escape") timeForm.hidden = true;
  });
  document.addEventListener("sowsight:results", () => {
    fetched.clear();
    void drawCurves(currentPig(), editor.draft?.frame.taken_at ?? null);
  });

  const currentPig = (): number | null => editor.selected?.pig ?? editor.draft?.frame.pig ?? null;
  const [onFrame, onSubject, onNext] = [whenChanged(), whenChanged(), whenChanged()];
  editor.watch(() => {
    const { draft } = editor;
    const pig = currentPig();
    const takenAt = draft?.frame.taken_at ?? null;
    onFrame([draft], () => (timeForm.hidden = true));
    onSubject([pig, takenAt], () => {
      part<HTMLAnchorElement>("sow").href = `${pages}pigs/${pig}/`;
      show("moment", takenAt ? formatMoment(takenAt, zone) : "");
      part("no-sow").hidden = pig !== null;
      part("no-moment").hidden = takenAt !== null;
      void drawCurves(pig, takenAt);
    });
    show("sow", pig === null ? "" : pig === draft?.frame.pig ? (draft.frame.pig_name ?? "") : pigs.name(pig));
    if (draft && curvesShown) draft.sawHormones = true;
    const nextPig = session.queue.at(1)?.frame.pig;
    onNext([nextPig], () => nextPig && void hormonesOf(nextPig));
  });

  const enabled = (): boolean => editor.editable;
  return {
    "set-pig": { enabled, run: () => pigs.choose((pig) => void correct({ pig: pig?.id ?? null }).catch(report)) },
    "set-time": {
      enabled,
      run() {
        const takenAt = editor.draft?.frame.taken_at;
        timeInput.value = takenAt ? toLocalInput(takenAt, zone) : "";
        timeForm.hidden = !timeForm.hidden;
        timeInput.focus();
      },
    },
  };
}
