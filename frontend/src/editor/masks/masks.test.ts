/** The run-based masks are checked against plain arrays of pixels. */
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import type { Point, Size } from "../types";
import { cornersOf, fillCorners, spliceCorners } from "./corners";
import { fillPolygon, fillStroke } from "./fill";
import { appendRun, boundingBox, contains, intersect, type Mask, subtract, union } from "./mask";
import { outline } from "./outline";
import { decode, encode } from "./rle";

fc.configureGlobal({ seed: 1, numRuns: 200 });

const sizes = fc.record({ width: fc.integer({ min: 1, max: 12 }), height: fc.integer({ min: 1, max: 12 }) });
const masksOf = (size: Size) =>
  fc
    .array(fc.boolean(), { minLength: size.width * size.height, maxLength: size.width * size.height })
    .map((pixels) => fromPixels(size, pixels));
const masks = sizes.chain(masksOf);
const pairs = sizes.chain((size) => fc.tuple(masksOf(size), masksOf(size)));
const coordinates = fc.integer({ min: -400, max: 1600 }).map((hundredths) => hundredths / 100 + 0.003);
const points = fc.record({ x: coordinates, y: coordinates });

function fromPixels({ width, height }: Size, pixels: boolean[]): Mask {
  const edges: number[] = [];
  pixels.forEach((on, place) => on && appendRun(edges, place, place + 1));
  return { width, height, edges };
}

function centres({ width, height }: Size): Point[] {
  return Array.from({ length: width * height }, (_, i) => ({ x: Math.floor(i / height) + 0.5, y: (i % height) + 0.5 }));
}

function pixelsOf(mask: Mask): boolean[] {
  const pixels = new Array<boolean>(mask.width * mask.height).fill(false);
  for (let i = 0; i < mask.edges.length; i += 2) pixels.fill(true, mask.edges[i], mask.edges[i + 1]);
  return pixels;
}

/** The even-odd rule, along a level ray. */
function encloses(rings: Point[][], { x, y }: Point): boolean {
  const crossed = rings.flatMap((ring) =>
    ring.filter((from, i) => {
      const to = ring[(i + 1) % ring.length];
      return from.y > y !== to.y > y && x < from.x + ((y - from.y) / (to.y - from.y)) * (to.x - from.x);
    }),
  );
  return crossed.length % 2 === 1;
}

function distanceToSegment(point: Point, from: Point, to: Point): number {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const along = ((point.x - from.x) * dx + (point.y - from.y) * dy) / (dx * dx + dy * dy || 1);
  const share = Math.min(Math.max(along, 0), 1);
  return Math.hypot(point.x - from.x - share * dx, point.y - from.y - share * dy);
}

describe("run-length encoding", () => {
  const fullHd = [54100, 54700, 55180, 55380, 55480, 55780, 56260, 56860, 2073599, 2073600];

  test.each([
    ["empty", { width: 5, height: 4, edges: [] }, "d0"],
    ["full", { width: 5, height: 4, edges: [0, 20] }, "0d0"],
    ["running over a column's end", { width: 4, height: 6, edges: [0, 1, 10, 14, 21, 22] }, "0193NMK"],
    ["large, with a hole", { width: 1920, height: 1080, edges: fullHd }, "djd1hb0P?`CTDT3l;\\9SPam1Y]O"],
  ])("spells a mask as pycocotools does: %s", (_, mask, counts) => {
    const rle = { size: [mask.height, mask.width] as const, counts };
    expect(encode(mask)).toEqual(rle);
    expect(decode(rle)).toEqual(mask);
  });

  test("gives back any mask, however long its runs", () => {
    const size = { width: 8000, height: 6000 };
    const large = fc
      .uniqueArray(fc.integer({ min: 0, max: size.width * size.height }), { maxLength: 40 })
      .map((edges) => ({ ...size, edges: edges.sort((a, b) => a - b).slice(edges.length % 2) }));
    fc.assert(fc.property(fc.oneof(masks, large), (mask) => void expect(decode(encode(mask))).toEqual(mask)));
  });
});

describe("masks", () => {
  test("are joined and cut pixel by pixel", () => {
    fc.assert(
      fc.property(pairs, ([first, second]) => {
        const other = pixelsOf(second);
        const expected = (rule: (a: boolean, b: boolean) => boolean) =>
          fromPixels(
            first,
            pixelsOf(first).map((on, i) => rule(on, other[i])),
          );
        expect(union(first, second)).toEqual(expected((a, b) => a || b));
        expect(intersect(first, second)).toEqual(expected((a, b) => a && b));
        expect(subtract(first, second)).toEqual(expected((a, b) => a && !b));
      }),
    );
  });

  test("contain their own pixels and nothing beyond the image", () => {
    fc.assert(
      fc.property(masks, (mask) => {
        expect(centres(mask).map((centre) => contains(mask, centre))).toEqual(pixelsOf(mask));
        expect(contains(mask, { x: 0, y: mask.height })).toBe(false);
        expect(contains(mask, { x: 1, y: -0.5 })).toBe(false);
      }),
    );
  });

  test("have the tightest box, or none when empty", () => {
    fc.assert(
      fc.property(masks, (mask) => {
        const pixels = pixelsOf(mask);
        const inside = centres(mask).filter((_, i) => pixels[i]);
        const [xs, ys] = [inside.map(({ x }) => x), inside.map(({ y }) => y)];
        const [left, top] = [Math.min(...xs) - 0.5, Math.min(...ys) - 0.5];
        const box = [left, top, Math.max(...xs) + 0.5 - left, Math.max(...ys) + 0.5 - top];
        expect(boundingBox(mask)).toEqual(inside.length ? box : null);
      }),
    );
  });

  test("are outlined exactly, with every part and hole", () => {
    fc.assert(
      fc.property(masks, (mask) => {
        const rings = outline(mask);
        expect(centres(mask).map((centre) => encloses(rings, centre))).toEqual(pixelsOf(mask));
      }),
    );
  });
});

describe("filling", () => {
  test("a polygon takes the pixels whose centres it holds, even if it crosses itself or leaves the image", () => {
    fc.assert(
      fc.property(sizes, fc.array(points, { minLength: 3, maxLength: 8 }), (size, corners) => {
        const inside = centres(size).map((centre) => encloses([corners], centre));
        expect(fillPolygon(size, corners)).toEqual(fromPixels(size, inside));
      }),
    );
  });

  test("a stroke takes the pixels within the brush's reach of its path", () => {
    fc.assert(
      fc.property(sizes, points, points, fc.integer({ min: 1, max: 5 }), (size, from, to, radius) => {
        const inside = centres(size).map((centre) => distanceToSegment(centre, from, to) < radius);
        expect(fillStroke(size, from, to, radius)).toEqual(fromPixels(size, inside));
      }),
    );
  });
});

describe("corners", () => {
  test("give back any mask exactly", () => {
    fc.assert(fc.property(masks, (mask) => void expect(fillCorners(mask, cornersOf(mask))).toEqual(mask)));
  });

  test("change no pixel beyond their neighbours when one is moved, added or taken out", () => {
    const edits = fc.constantFrom<[0 | 1, number]>([1, 1], [0, 1], [1, 0]);
    fc.assert(
      fc.property(masks, fc.nat(), fc.nat(), points, edits, (mask, anyRing, anyIndex, to, [taken, added]) => {
        const rings = cornersOf(mask);
        fc.pre(rings.length > 0);
        const ring = anyRing % rings.length;
        const index = anyIndex % rings[ring].length;
        const [before, corner, after] = [-1, 0, 1].map((by) => rings[ring].at((index + by) % rings[ring].length)!);
        const near = [before, ...before.trail, corner, ...corner.trail, after, to];
        const [xs, ys] = [near.map(({ x }) => x), near.map(({ y }) => y)];
        const far = centres(mask).filter(
          ({ x, y }) => x < Math.min(...xs) || x > Math.max(...xs) || y < Math.min(...ys) || y > Math.max(...ys),
        );
        const edited = fillCorners(mask, spliceCorners(rings, { ring, index }, taken, ...[to].slice(0, added)));
        expect(far.map((centre) => contains(edited, centre))).toEqual(far.map((centre) => contains(mask, centre)));
      }),
    );
  });

  test("dragged over another part of the mask leave no hole in it", () => {
    const size = { width: 40, height: 10 };
    const square = (x: number): Mask =>
      fillPolygon(size, [0, 10, 10, 0].map((across, i) => ({ x: x + across, y: i < 2 ? 0 : 10 })));
    const rings = cornersOf(union(square(0), square(20)));
    const edited = fillCorners(size, spliceCorners(rings, { ring: 0, index: 1 }, 1, { x: 38, y: 2 }));
    expect(contains(edited, { x: 15, y: 4 })).toBe(true);
    expect(intersect(edited, square(20))).toEqual(square(20));
  });
});
