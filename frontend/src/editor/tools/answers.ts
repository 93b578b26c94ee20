import type { Api } from "../api";
import type { Prompt, Rle } from "../types";

/** Click-to-mask's answers. The latest is kept, so that a click can be asked about before it is made. */
export class Answers {
  private latest: { question: string; mask: Promise<Rle | undefined> } | undefined;

  constructor(private readonly api: Api) {}

  /** There is no mask while the frame is still being prepared. */
  get(frame: number, prompt: Prompt): Promise<Rle | undefined> {
    const question = JSON.stringify([frame, prompt]);
    if (this.latest?.question === question) return this.latest.mask;
    const mask = this.api.segment(frame, prompt).then((answer) => answer.mask);
    const forget = (): unknown => this.latest?.mask === mask && (this.latest = undefined);
    mask.then((found) => found ?? forget(), forget);
    this.latest = { question, mask };
    return mask;
  }
}
