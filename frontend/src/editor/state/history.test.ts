import { expect, test } from "vitest";
import { History } from "./history";

test("a new change after an undo ends what could be redone", () => {
  const history = new History("a");
  history.push("b");
  history.undo();
  expect([history.present, history.canUndo, history.canRedo]).toEqual(["a", false, true]);
  history.push("c");
  history.redo();
  expect(history.present).toBe("c");
});

test("a run of nudges is one step, until something comes between them", () => {
  const history = new History(0);
  for (const value of [1, 2, 3]) history.push(value, "nudge");
  history.undo();
  expect(history.present).toBe(0);
  history.redo();
  history.push(4, "nudge");
  history.undo();
  expect(history.present).toBe(3);
});
