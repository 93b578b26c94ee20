import { clamp } from "../boxes";
import type { Viewport } from "../canvas/viewport";
import type { Commands } from "../commands";
import type { Editor, ToolName } from "../state/editor";
import type { Point } from "../types";
import { MOUSE_REACH, type Pointer } from "./tool";
import type { Toolbox } from "./toolbox";

export const ARROWS = { left: [-1, 0], right: [1, 0], up: [0, -1], down: [0, 1] };
const [STEP, LEAP] = [10, 80]; // on screen
/** These have no use for a click, so Enter presses, and the next Enter lets go. */
const DRAGGING: ToolName[] = ["box", "brush", "eraser", "corners"];

/** A pointer that the arrow keys move, so that every tool works without a mouse. */
export function keyCursorCommands(editor: Editor, toolbox: Toolbox, viewport: Viewport): Commands {
  /** It stays where it was left, since a stall's camera finds the next eye in much the same place. */
  let left: { at: Point; selection: number } | undefined;

  function pointer({ x, y }: Point, contrary = false): Pointer {
    const { scale, image } = viewport;
    // Boxes and outlines run between pixels, and can reach the frame's far edges.
    const at = { x: clamp(Math.round(x), 0, image.width), y: clamp(Math.round(y), 0, image.height) };
    return { ...at, scale, reach: MOUSE_REACH / scale, contrary, magnified: false };
  }

  function start(): Point {
    const box = left?.selection !== editor.selections && editor.selected?.box;
    if (box) return { x: box[0] + box[2] / 2, y: box[1] + box[3] / 2 };
    return left && viewport.shows([left.at.x, left.at.y, 0, 0]) ? left.at : viewport.middle;
  }

  function move([across, down]: number[], screenPixels: number): void {
    const from = editor.keyCursor;
    const step = Math.max(Math.round(screenPixels / viewport.scale), 1);
    const to = pointer(from ? { x: from.x + across * step, y: from.y + down * step } : start());
    editor.keyCursor = to;
    left = { at: to, selection: editor.selections };
    viewport.follow(to);
    // One pixel by key is meant, unlike a hand's tremor.
    if (toolbox.dragging) toolbox.move({ ...to, deliberate: true });
    else toolbox.hover(to);
  }

  function press(hold: boolean, contrary = false): void {
    if (!editor.keyCursor) return;
    const at = pointer(editor.keyCursor, contrary);
    if (toolbox.dragging) toolbox.release("end");
    else if (!toolbox.press(at)) toolbox.tap(at);
    else if (!hold) toolbox.release("end");
    if (!movable()) editor.keyCursor = null;
  }

  const shown = (): boolean => editor.keyCursor !== null;
  const movable = (): boolean => {
    const nudging = editor.tool === "select" && editor.target && !editor.target.mask;
    return toolbox.dragging ? shown() : editor.image !== null && !nudging;
  };
  const commands: Commands = {
    "cursor-click": { enabled: shown, duringDrag: true, run: () => press(DRAGGING.includes(editor.tool)) },
    "cursor-exclude": { enabled: () => shown() && editor.tool === "segment", run: () => press(false, true) },
    "cursor-hold": { enabled: () => shown() && editor.tool === "segment", duringDrag: true, run: () => press(true) },
  };
  for (const [way, direction] of Object.entries(ARROWS)) {
    for (const [pace, pixels] of Object.entries({ creep: 0, step: STEP, leap: LEAP })) {
      commands[`${pace}-${way}`] = { enabled: movable, duringDrag: true, run: () => move(direction, pixels) };
    }
  }
  return commands;
}
