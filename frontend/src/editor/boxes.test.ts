import fc from "fast-check";
import { expect, test } from "vitest";
import { boxBetween, boxContains, type Grip, handles, moveBox, resizeBox } from "./boxes";
import { Viewport } from "./canvas/viewport";
import type { Box } from "./types";

fc.configureGlobal({ seed: 1, numRuns: 300 });

const image = { width: 640, height: 480 };
const coordinates = fc.integer({ min: -8000, max: 8000 }).map((tenths) => tenths / 10);
const points = fc.record({ x: coordinates, y: coordinates });
const boxes = fc.tuple(points, points).map(([first, second]) => boxBetween(first, second, image));
const grips: fc.Arbitrary<Grip> = fc.tuple(fc.constantFrom(-1, 0, 1), fc.constantFrom(-1, 0, 1));

function expectStorable([x, y, width, height]: Box): void {
  expect([x, y, width, height].every(Number.isInteger)).toBe(true);
  expect(Math.min(x, y, image.width - x - width, image.height - y - height)).toBeGreaterThanOrEqual(0);
  expect(Math.min(width, height)).toBeGreaterThanOrEqual(1);
}

test("a drag in any direction, to anywhere, gives the same box inside the image", () => {
  fc.assert(
    fc.property(points, points, (first, second) => {
      expectStorable(boxBetween(first, second, image));
      expect(boxBetween(second, first, image)).toEqual(boxBetween(first, second, image));
    }),
  );
});

test("a moved box keeps its size and stops at the image's edge", () => {
  fc.assert(
    fc.property(boxes, points, (box, by) => {
      const moved = moveBox(box, by, image);
      expectStorable(moved);
      expect(moved.slice(2)).toEqual(box.slice(2));
    }),
  );
  expect(moveBox([10, 10, 20, 20], { x: 5, y: -50 }, image)).toEqual([15, 0, 20, 20]);
});

test("a handle moves only its own edges, and turns the box over when pulled past the other side", () => {
  fc.assert(
    fc.property(boxes, grips, points, (box, grip, by) => {
      const resized = resizeBox(box, grip, by, image);
      expectStorable(resized);
      for (const axis of [0, 1].filter((axis) => grip[axis] === 0)) {
        expect([resized[axis], resized[axis + 2]]).toEqual([box[axis], box[axis + 2]]);
      }
    }),
  );
  expect(resizeBox([10, 10, 20, 20], [-1, 1], { x: 25, y: 5 }, image)).toEqual([30, 10, 5, 25]);
});

test("no handle covers the eye, at any zoom", () => {
  fc.assert(
    fc.property(boxes, fc.constantFrom(0.2, 1, 40), (box, scale) => {
      const found = handles(box, scale);
      expect(found.length).toBeGreaterThanOrEqual(4);
      expect(found.filter(({ at }) => boxContains(box, at))).toEqual([]);
    }),
  );
});

function fittedView(): Viewport {
  const viewport = Object.assign(new Viewport(), { image, screen: { width: 900, height: 500 } });
  viewport.fit();
  return viewport;
}

test("zooming in keeps the pixel under the pointer where it is", () => {
  const overImage = fc.record({ x: fc.integer({ min: 130, max: 770 }), y: fc.integer({ min: 10, max: 490 }) });
  fc.assert(
    fc.property(overImage, fc.integer({ min: 1, max: 100 }), (pointer, factor) => {
      const viewport = fittedView();
      const before = viewport.toImage(pointer);
      viewport.zoom(factor, pointer);
      expect(viewport.toImage(pointer).x).toBeCloseTo(before.x);
      expect(viewport.toImage(pointer).y).toBeCloseTo(before.y);
    }),
  );
});

test("no panning or zooming loses the image", () => {
  fc.assert(
    fc.property(fc.array(fc.tuple(points, fc.constantFrom(0.01, 0.5, 3, 100))), (moves) => {
      const viewport = fittedView();
      for (const [point, factor] of moves) {
        viewport.pan(point.x, point.y);
        viewport.zoom(factor, point);
        expect(viewport.shows([0, 0, image.width, image.height])).toBe(true);
      }
    }),
  );
});
