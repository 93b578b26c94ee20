import { part, show } from "../../charts/page";
import { formatMoment, toLocalInput } from "../../charts/time";
import { whenChanged } from "../../charts/when-changed";
import type { Api } from "../api";
import type { Commands } from "../commands";
import type { Editor } from "../state/editor";
import type { Evidence } from "../state/evidence";
import type { Frame } from "../types";
import { report } from "./messages";
import type { Pigs } from "./pigs";

/** Whose eye this is and when it was seen. */
export function mountSow(editor: Editor, evidence: Evidence, api: Api, pigs: Pigs): Commands {
  const { time_zone: zone, pages } = editor.config;
  const timeForm = part<HTMLFormElement>("time-form");
  const timeInput = part<HTMLInputElement>("time-input");

  async function correct(changes: Partial<Pick<Frame, "pig" | "taken_at">>): Promise<void> {
    const { draft } = editor;
    if (!draft) return;
    const { pig, pig_name, taken_at, time_origin_name } = await api.correctFrame(draft.frame.id, changes);
    draft.frame = { ...draft.frame, pig, pig_name, taken_at, time_origin_name };
    timeForm.hidden = true;
    evidence.forget();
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

  const [onFrame, onSubject] = [whenChanged(), whenChanged()];
  editor.watch(() => {
    const { draft } = editor;
    const pig = draft && evidence.sowOf(draft.frame, editor.selected);
    const takenAt = draft?.frame.taken_at ?? null;
    onFrame([draft], () => (timeForm.hidden = true));
    onSubject([pig, takenAt], () => {
      part<HTMLAnchorElement>("sow").href = `${pages}pigs/${pig}/`;
      show("moment", takenAt ? formatMoment(takenAt, zone) : "");
      part("no-sow").hidden = pig !== null;
      part("no-moment").hidden = takenAt !== null;
    });
    show("sow", pig === null ? "" : pig === draft?.frame.pig ? (draft.frame.pig_name ?? "") : pigs.name(pig));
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
