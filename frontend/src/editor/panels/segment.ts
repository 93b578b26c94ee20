import { part, show, word } from "../../charts/page";
import type { Api } from "../api";
import type { Editor } from "../state/editor";
import type { SegmentTool } from "../tools/segment";
import type { Readiness } from "../types";
import { explain, report, say } from "./messages";
import { whileShown } from "./while-shown";

const WHILE_PREPARING_MS = 700;
const WHILE_UNAVAILABLE_MS = 10_000;

/** Click-to-mask's buttons, and word of whether it can answer. */
export function mountSegment(editor: Editor, segment: SegmentTool, api: Api): void {
  const inUse = (): boolean => editor.tool === "segment";
  const unavailable = (detail = ""): void => show("segment-unavailable", word("segment-unavailable", { detail }));
  segment.onNothing = () => say(word("nothing-found"));
  segment.onFailure = report;
  editor.watch(() => (part("segment-options").hidden = !inUse()));
  whileShown<Readiness>(editor, {
    inputs: () => [inUse()],
    ask: (frame) => (inUse() ? api.prepareSegment(frame) : undefined),
    show(answer) {
      segment.ready = answer?.state === "ready";
      show("segment-preparing", answer?.state === "preparing" ? (answer.detail ?? "") : "");
      if (answer?.state === "unavailable") unavailable(answer.detail);
      else show("segment-unavailable", "");
    },
    fail: (error) => unavailable(explain(error)),
    againMs(answer) {
      if (!inUse() || answer?.state === "ready") return undefined;
      return answer?.state === "preparing" ? WHILE_PREPARING_MS : WHILE_UNAVAILABLE_MS;
    },
  });
}
