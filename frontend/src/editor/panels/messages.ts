import { part, word } from "../../charts/page";
import { ApiError } from "../api";

const SHOWN_MS = 6000;
let timer: ReturnType<typeof setTimeout> | undefined;

/** A passing message over the picture. */
export function say(text: string): void {
  const toast = part("toast");
  toast.textContent = text;
  clearTimeout(timer);
  timer = setTimeout(() => (toast.textContent = ""), text ? SHOWN_MS : 0);
}

export function explain(error: unknown): string {
  if (!(error instanceof ApiError)) return word("unreachable");
  return error.status === 401 ? word("signed-out") : error.message;
}

export function report(error: unknown): void {
  say(explain(error));
}
