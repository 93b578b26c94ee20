import { classGlyph } from "../../charts/markers";
import { clone, part, show, word } from "../../charts/page";
import { describeGap, formatMoment, toSeconds } from "../../charts/time";
import type { Api } from "../api";
import type { Editor } from "../state/editor";
import type { EarlierEye } from "../types";
import { explain } from "./messages";
import { whileShown } from "./while-shown";

/** The strip of the same sow's eye at earlier times. */
export function mountEarlier(editor: Editor, api: Api): void {
  const { pages, time_zone: zone } = editor.config;

  /** Why there is nothing to look for. */
  function obstacle(): string {
    const frame = editor.draft?.frame;
    if (!frame?.pig || !frame.taken_at) return "earlier-unknown";
    return (editor.selected?.pig ?? frame.pig) === frame.pig ? "" : "earlier-other-sow";
  }

  function tile({ frame, at, label, side, crop_url }: EarlierEye): HTMLElement {
    const item = clone("earlier-eye");
    const facts = [editor.className(label), side !== "unknown" && word(`side-${side}`), formatMoment(at, zone)];
    const [link, crop] = [part<HTMLAnchorElement>("link", item), part<HTMLImageElement>("crop", item)];
    item.dataset.class = label;
    link.href = `${pages}frames/${frame}/`;
    link.title = crop.alt = facts.filter(Boolean).join(" · ");
    crop.src = crop_url;
    show("glyph", classGlyph(label), item);
    show("gap", describeGap(toSeconds(at), toSeconds(editor.draft?.frame.taken_at ?? at), true), item);
    return item;
  }

  whileShown<EarlierEye[]>(editor, {
    inputs: () => [editor.draft?.frame.pig, editor.draft?.frame.taken_at, obstacle()],
    ask: (frame) => (obstacle() ? undefined : api.earlierEyes(frame)),
    show(eyes) {
      const note = obstacle() || (eyes?.length === 0 ? "earlier-none" : "");
      part("earlier").replaceChildren(...(eyes ?? []).map(tile));
      show("earlier-note", note && word(note));
    },
    fail: (error) => show("earlier-note", explain(error)),
  });
}
