import { expect, test } from "vitest";
import { between, moved, nextStall, resized } from "./boxes";

test("a region stays in the picture however it is drawn, moved or resized", () => {
  expect(between([120, 30], [40, -9], [100, 50])).toEqual([40, 0, 60, 30]);
  expect(moved([10, 10, 20, 20], [500, -500], [100, 50])).toEqual([80, 0, 20, 20]);
  expect(resized([10, 10, 20, 20], [500, -500], [100, 50])).toEqual([10, 10, 90, 8]);
});

test("the next stall is suggested only after a numbered one", () => {
  expect(["9", "A09", "007", "Door", undefined].map(nextStall)).toEqual(["10", "A10", "008", "", ""]);
});
