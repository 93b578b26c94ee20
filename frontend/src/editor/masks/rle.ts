/**
 * COCO's compressed run lengths: five bits to a character, low bits first, with a sixth bit for "more follows".
 * From the fourth on, a run is stored as its difference from the last but one.
 */
import type { Rle } from "../types";
import { appendRun, type Mask } from "./mask";

const FIRST_CODE = 48;
const MORE = 0x20;
const NEGATIVE = 0x10;
const BITS = 0x1f;

export function decode({ size: [height, width], counts }: Rle): Mask {
  const runs: number[] = [];
  const edges: number[] = [];
  let [place, value, weight] = [0, 0, 1];
  for (let i = 0; i < counts.length; i++) {
    const code = counts.charCodeAt(i) - FIRST_CODE;
    value += (code & BITS) * weight;
    weight *= 32;
    if (code & MORE) continue;
    if (code & NEGATIVE) value -= weight;
    if (runs.length > 2) value += runs[runs.length - 2];
    if (runs.length % 2) appendRun(edges, place, place + value);
    runs.push(value);
    place += value;
    value = 0;
    weight = 1;
  }
  return { width, height, edges };
}

export function encode({ width, height, edges }: Mask): Rle {
  const stops = edges.at(-1) === width * height ? edges : [...edges, width * height];
  const runs = stops.map((stop, i) => stop - (i ? stops[i - 1] : 0));
  const counts = runs.map((run, i) => spell(i > 2 ? run - runs[i - 2] : run)).join("");
  return { size: [height, width], counts };
}

function spell(value: number): string {
  const bits = value & BITS;
  const rest = value >> 5;
  const last = rest === (bits & NEGATIVE ? -1 : 0);
  return String.fromCharCode(FIRST_CODE + bits + (last ? 0 : MORE)) + (last ? "" : spell(rest));
}
