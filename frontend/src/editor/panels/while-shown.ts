import { whenChanged } from "../../charts/when-changed";
import type { Editor } from "../state/editor";

const SETTLE_MS = 120; // after the frame's paint, and never for one that is only flicked past

interface Lookup<Answer> {
  /** The lookup starts afresh whenever one of these, or the frame, is another. */
  inputs?(): unknown[];
  /** Return nothing if there is nothing to ask. */
  ask(frame: number): Promise<Answer> | undefined;
  /** Called with nothing as soon as the last answer no longer applies. */
  show(answer?: Answer): void;
  fail?(error: unknown): void;
  /** How long until it is asked again, if at all. There is no answer after a failure. */
  againMs?(answer?: Answer): number | undefined;
}

/** Keep something that is asked of the server true of the frame on screen. */
export function whileShown<Answer>(editor: Editor, lookup: Lookup<Answer>): void {
  const onInputs = whenChanged();
  let timer: ReturnType<typeof setTimeout> | undefined;
  let round = 0;

  async function ask(frame: number, mine: number): Promise<void> {
    let answer: Answer | undefined;
    try {
      answer = await lookup.ask(frame);
      if (mine === round) lookup.show(answer);
    } catch (error) {
      if (mine === round) lookup.fail?.(error);
    }
    const pause = mine === round && lookup.againMs?.(answer);
    if (pause) timer = setTimeout(() => void ask(frame, mine), pause);
  }

  editor.watch(() => {
    const frame = editor.image && editor.draft?.frame.id;
    onInputs([frame, ...(lookup.inputs?.() ?? [])], () => {
      const mine = ++round;
      clearTimeout(timer);
      lookup.show();
      if (frame) timer = setTimeout(() => void ask(frame, mine), SETTLE_MS);
    });
  });
}
