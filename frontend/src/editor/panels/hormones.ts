import { TimeAxis } from "../../charts/axis";
import { drawHormones } from "../../charts/hormones";
import { classGlyph } from "../../charts/markers";
import { part, show, word } from "../../charts/page";
import { drawStages } from "../../charts/stages";
import { DAY, describeGap, HOUR, toSeconds } from "../../charts/time";
import type { Hormones } from "../../charts/types";
import { whenChanged } from "../../charts/when-changed";
import type { Commands } from "../commands";
import type { Editor } from "../state/editor";
import type { Answer, Evidence } from "../state/evidence";
import type { Session } from "../state/session";
import type { HormoneStage } from "../types";
import { explain } from "./messages";

const DAYS_EITHER_SIDE = 7;

/** Her curves, stage bands and events round the frame's moment, and the stage that they support. */
export function mountHormones(editor: Editor, session: Session, evidence: Evidence): Commands {
  const { classes, time_zone: zone } = editor.config;
  const axis = new TimeAxis(zone, { gutter: 34 });
  const chart = part("curves");

  function drawCurves(hormones: Hormones | undefined, moment: number | null): void {
    // Another sow's curves must never stand beside this eye, even for a moment.
    axis.clear();
    chart.replaceChildren();
    if (!hormones || !hasEvidence(hormones)) return;
    const { results, bands, events } = hormones;
    const times = [...results.map(({ drawn_at }) => drawn_at), ...events.map(({ at }) => at)].map(toSeconds);
    const reach = DAYS_EITHER_SIDE * DAY;
    axis.cover(moment === null ? times : [moment - reach, moment + reach]);
    const height = parseFloat(getComputedStyle(chart).getPropertyValue("--curve-height"));
    drawStages(chart, axis, hormones, { classes, moment });
    if (results.length) drawHormones(chart, axis, results, { height, moment, bands });
    axis.addDates(chart);
  }

  function note(pig: number | null, curves: Answer<Hormones> | undefined, stage?: Answer<HormoneStage>): string {
    if (!evidence.shown) return word("hormones-hidden");
    if (pig === null) return word("needs-pig");
    const error = curves?.error ?? stage?.error;
    if (error) return explain(error);
    if (curves?.value?.results.length === 0) return word("no-results");
    return stage ? "" : word("needs-time");
  }

  function showStage(stage: HormoneStage | undefined): void {
    part("verdict").hidden = !stage;
    if (!stage) return;
    const gap = stage.nearest_draw_hours;
    Object.assign(part("verdict").dataset, { class: stage.stage, certainty: stage.certainty });
    show("verdict-glyph", stage.stage === "conflict" ? "!" : classGlyph(editor.className(stage.stage) ? stage.stage : ""));
    show("verdict-headline", stage.headline);
    show("verdict-sentence", stage.sentence);
    show("verdict-gap", gap === null ? "" : word("nearest-draw", { gap: describeGap(gap * HOUR, 0, true) }));
  }

  const [onFrame, onCurves, onStage] = [whenChanged(), whenChanged(), whenChanged()];
  editor.watch(() => {
    const { draft, selected } = editor;
    onFrame([draft], () => evidence.forget(({ error }) => error !== undefined));
    const pig = draft && evidence.sowOf(draft.frame, selected);
    const takenAt = draft?.frame.taken_at;
    const curves = evidence.curves(pig);
    const stage = draft ? evidence.stage(draft.frame, selected) : undefined;
    const hasCurves = hasEvidence(curves?.value);
    onCurves([curves?.value, takenAt], () => drawCurves(curves?.value, takenAt ? toSeconds(takenAt) : null));
    onStage([stage?.value, hasCurves], () => showStage(hasCurves ? stage?.value : undefined));
    show("curves-note", draft ? note(pig, curves, stage) : "");
    if (draft && hasCurves) draft.sawHormones = true;

    const next = session.queue.at(1)?.frame;
    if (!next) return;
    evidence.curves(next.pig);
    evidence.stage(next);
    evidence.stalls(next);
  });
  for (const topic of ["stages", "herd"]) {
    document.addEventListener(`sowsight:${topic}`, () => {
      evidence.forget();
      editor.changed();
    });
  }

  return {
    "hide-hormones": { pressed: () => !evidence.shown, run: () => editor.settings.set({ hormones: !evidence.shown }) },
  };
}

function hasEvidence(hormones: Hormones | undefined): boolean {
  return hormones !== undefined && hormones.results.length + hormones.events.length > 0;
}
