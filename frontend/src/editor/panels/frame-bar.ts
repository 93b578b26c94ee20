import { part, show, word } from "../../charts/page";
import { formatMoment } from "../../charts/time";
import { whenChanged } from "../../charts/when-changed";
import type { Editor } from "../state/editor";
import type { Session } from "../state/session";
import type { Toolbox } from "../tools/toolbox";
import { explain, say } from "./messages";

/** The words round the picture: which frame this is, what to do with it, and what covers it when there is none. */
export function mountFrameBar(editor: Editor, toolbox: Toolbox, session: Session): void {
  const onFrame = whenChanged();
  const onOpen = whenChanged();
  const onSituation = whenChanged();
  editor.watch(() => {
    const { draft, config } = editor;
    const { remaining } = session.queue;
    onFrame([draft?.frame], () => describeFrame(editor));
    onOpen([draft?.frame.id], () => {
      const address = new URL(location.href);
      if (draft) address.searchParams.set("frame", String(draft.frame.id));
      else address.searchParams.delete("frame");
      history.replaceState(null, "", address);
      part<HTMLAnchorElement>("history").href = `${config.pages}frames/${draft?.frame.id}/history/`;
      part("history").hidden = !draft;
    });
    onSituation([draft?.frame.id, editor.unclassed?.id, toolbox.outlining], () => say(""));
    show("remaining", remaining === null ? "" : word("remaining", { count: remaining }));
    show("hint", hint(editor, toolbox));
    part("editor").dataset.phase = session.phase;
    show("failure", session.phase === "failed" ? explain(session.failure) : "");
    part("all-done").hidden = Boolean(remaining);
    part("some-left").hidden = !remaining;
    if (config.mode !== "label") return;
    show("done", word(doneWord(editor)));
    show("class-target", word(editor.selected ? "class-of-selected" : "class-of-next"));
    part("classes").classList.toggle("asking", editor.selected?.label === "");
    part("brush-options").hidden = editor.tool !== "brush" && editor.tool !== "eraser";
    part("outline-options").hidden = !toolbox.outlining;
    show("brush-size", word("pixels", { count: editor.brushRadius * 2 }));
  });
}

function describeFrame({ draft, config }: Editor): void {
  const frame = draft?.frame;
  const when = frame?.taken_at && formatMoment(frame.taken_at, config.time_zone);
  show("name", frame?.name ?? "");
  show("facts", [frame?.camera_name, when, frame?.time_origin_name].filter(Boolean).join(" · "));
  const state = frame?.state === "waiting" && frame.prelabels ? "prelabelled" : frame?.state;
  show("state", state ? word(`state-${state}`) : "");
  part("state").dataset.state = state;

  part("second-reading").hidden = !frame?.second_reading;
  const flag = frame?.flag;
  part("flagged").hidden = !flag;
  if (flag) show("flag-text", word(flag.by ? "flagged-by" : "flagged", { name: flag.by ?? "", comment: flag.comment }));

  const review = frame?.state === "returned" ? frame.review : null;
  show("returned", review ? word("returned", { name: review.reviewer, comment: review.comment }) : "");
  const barred = !draft || config.mode !== "review" ? "" : !draft.finished ? "not-finished" : "own-label";
  const reviewable = draft?.finished && draft.frame.can_review;
  show("barred", barred && !reviewable && frame?.state !== "returned" ? word(barred) : "");

  const { revision, prelabels } = frame ?? {};
  let source = draft?.sawPrelabels && prelabels ? word("from-model", { name: prelabels.model_name }) : "";
  if (revision?.author && !draft?.touched) {
    source = word(revision.source === "import" ? "from-import" : "from-person", {
      name: revision.author,
      time: formatMoment(revision.created_at, config.time_zone),
    });
  }
  show("source", source);
}

function doneWord({ draft, shapes }: Editor): string {
  if (!draft || draft.finished) return "done";
  if (shapes.length === 0) return "done-empty";
  return shapes.some((shape) => draft.isProposal(shape)) ? "done-approve" : "done";
}

function hint(editor: Editor, toolbox: Toolbox): string {
  if (editor.comparison) return word("hint-comparing");
  if (editor.shapesHidden) return word("hint-hidden");
  if (editor.config.mode !== "label") return word(`hint-${editor.config.mode}`);
  if (editor.keyCursor && toolbox.dragging) return word("hint-keys-held");
  if (toolbox.outlining) return word(editor.keyCursor ? "hint-keys-outline" : "finish-outline");
  if (editor.selected?.label === "") return word("choose-class");
  if (editor.keyCursor) return word(editor.tool === "segment" ? "hint-keys-segment" : "hint-keys");
  if (editor.editable && editor.selected && !editor.target) return word("hint-locked");
  if (editor.tool === "select" && editor.shapes.length === 0) return word("hint-empty");
  return word(`hint-${editor.tool}`);
}
