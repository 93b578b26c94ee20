/** Charts count in seconds since 1970, and show every time in the farm's zone. */
import { LOCALE, word } from "./page";

export const HOUR = 3600;
export const DAY = 24 * HOUR;

const STYLES = {
  moment: { day: "numeric", month: "short", year: "numeric", hour: "2-digit", minute: "2-digit" },
  date: { day: "numeric", month: "short", year: "numeric" },
  month: { month: "short", year: "numeric" },
  day: { day: "numeric", month: "short" },
  clock: { hour: "2-digit", minute: "2-digit" },
} satisfies Record<string, Intl.DateTimeFormatOptions>;

const formats = new Map<string, Intl.DateTimeFormat>(); // they are slow to make

export function toSeconds(iso: string): number {
  return Date.parse(iso) / 1000;
}

export function formatTime(seconds: number, timeZone: string, style: keyof typeof STYLES): string {
  const key = style + timeZone;
  const format = formats.get(key) ?? new Intl.DateTimeFormat(LOCALE, { ...STYLES[style], hourCycle: "h23", timeZone });
  formats.set(key, format);
  return format.format(seconds * 1000);
}

export function describeTime(seconds: number, timeZone: string, timeKnown: boolean): string {
  if (timeKnown) return formatTime(seconds, timeZone, "moment");
  return word("day-only", { date: formatTime(seconds, timeZone, "date") });
}

export function formatMoment(iso: string, timeZone: string): string {
  return formatTime(toSeconds(iso), timeZone, "moment");
}

/** The value for a `datetime-local` input. Swedish dates happen to be written as ISO 8601 writes them. */
export function toLocalInput(iso: string, timeZone: string): string {
  return new Date(iso).toLocaleString("sv-SE", { timeZone }).slice(0, 16).replace(" ", "T");
}

/** How long before or after a moment blood was drawn, no more exactly than the draw's time is known. */
export function describeGap(draw: number, moment: number, timeKnown: boolean): string {
  const gap = Math.abs(draw - moment);
  const inDays = !timeKnown || gap >= 2 * DAY;
  const [unit, length] = inDays ? ["day", DAY] : gap >= HOUR ? ["hour", HOUR] : ["minute", 60];
  const count = Math.round(gap / length);
  if (count === 0) return word(timeKnown ? "same-time" : "same-day");
  const duration = count.toLocaleString(LOCALE, { style: "unit", unit, unitDisplay: "short" });
  return word(draw < moment ? "before" : "after", { duration });
}
