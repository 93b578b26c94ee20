import { word } from "../charts/page";
import { clamp, moveBox, resizeBox, sameBox } from "./boxes";
import type { Viewport } from "./canvas/viewport";
import type { Editor, ToolName } from "./state/editor";
import type { Session } from "./state/session";
import type { Toolbox } from "./tools/toolbox";
import type { Shape, Side } from "./types";

/** Something that a key or a button does. Buttons name theirs in `data-command`. */
export interface Command {
  run(): unknown;
  enabled?(): boolean;
  pressed?(): boolean;
}

export type Commands = Record<string, Command>;

const SIDES: Side[] = ["left", "right", "unknown"];
const ARROWS = { left: [-1, 0], right: [1, 0], up: [0, -1], down: [0, 1] };
const BRUSH_RADII = [1, 2, 3, 5, 8, 12, 16, 24, 32, 48, 64, 96];
const ZOOM_STEP = 1.5;

export function toolCommands(editor: Editor, toolbox: Toolbox): Commands {
  const masks = editor.config.task === "tags";
  const enabled = (): boolean => editor.editable;
  const tool = (name: ToolName): [string, Command] => [
    `tool-${name}`,
    { run: () => toolbox.use(name), enabled, pressed: () => editor.tool === name },
  ];
  const resizeBrush = (by: number): Command => ({
    run() {
      const index = clamp(BRUSH_RADII.indexOf(editor.brushRadius) + by, 0, BRUSH_RADII.length - 1);
      editor.brushRadius = BRUSH_RADII[index];
    },
  });
  const names: ToolName[] = masks ? ["select", "polygon", "part", "cut", "brush", "eraser"] : ["select", "box"];
  return {
    ...Object.fromEntries(names.map(tool)),
    "brush-smaller": resizeBrush(-1),
    "brush-larger": resizeBrush(1),
    "close-outline": { run: () => toolbox.polygon.close(), enabled: () => toolbox.polygon.corners.length > 2 },
    new: {
      enabled,
      run() {
        toolbox.use(editor.drawingTool);
        editor.select(undefined);
      },
    },
    cancel: {
      run() {
        if (toolbox.dragging) toolbox.release("cancel");
        else if (toolbox.outlining) toolbox.polygon.corners = [];
        else if (editor.tool !== "select") toolbox.use("select");
        else editor.select(undefined);
      },
    },
  };
}

export function shapeCommands(editor: Editor, toolbox: Toolbox): Commands {
  const canEdit = (): boolean => editor.editable && editor.selected !== undefined;
  const change = (fields: (shape: Shape) => Partial<Shape>, group?: string): Command => ({
    enabled: canEdit,
    run() {
      const shape = editor.selected;
      if (!shape) return;
      const next = { ...shape, ...fields(shape) };
      const same = next.label === shape.label && next.side === shape.side && sameBox(next.box, shape.box);
      if (!same) editor.put(next, group && group + shape.id);
    },
  });
  /** While an outline is under way, undo and delete take back its last corner. */
  const orLastCorner = (run: () => void, enabled: () => boolean): Command => ({
    run: () => (toolbox.outlining ? toolbox.polygon.corners.pop() : run()),
    enabled: () => toolbox.outlining || (editor.editable && enabled()),
  });
  const selectBy = (step: 1 | -1): Command => ({
    // Shift+Tab with nothing selected is the keyboard's way out of the picture.
    enabled: () => !toolbox.outlining && (step > 0 ? editor.shapes.length > 0 : editor.selected !== undefined),
    run: () => editor.selectNeighbour(step),
  });
  const commands: Commands = {
    "next-object": selectBy(1),
    "previous-object": selectBy(-1),
    delete: orLastCorner(() => editor.selected && editor.remove(editor.selected), canEdit),
    undo: orLastCorner(
      () => editor.undo(),
      () => editor.draft?.history.canUndo ?? false,
    ),
    redo: { run: () => editor.redo(), enabled: () => editor.editable && !!editor.draft?.history.canRedo },
  };
  for (const { key } of editor.config.classes) {
    const forNewPig = (): boolean => toolbox.outlining && editor.tool === "polygon";
    commands[`class-${key}`] = {
      enabled: () => editor.editable,
      pressed: () => key === (editor.selected && !forNewPig() ? editor.selected.label : editor.pen),
      run() {
        editor.pen = key;
        if (!forNewPig()) change(() => ({ label: key })).run();
      },
    };
  }
  if (editor.config.task === "tags") return commands;

  commands.side = change(({ side }) => ({ side: SIDES[(SIDES.indexOf(side) + 1) % SIDES.length] }));
  for (const side of SIDES) {
    commands[`side-${side}`] = { ...change(() => ({ side })), pressed: () => editor.selected?.side === side };
  }
  for (const [arrow, [x, y]] of Object.entries(ARROWS)) {
    const image = () => editor.draft?.frame ?? { width: 0, height: 0 };
    commands[`nudge-${arrow}`] = change(({ box }) => ({ box: moveBox(box, { x, y }, image()) }), "nudge");
    commands[`stretch-${arrow}`] = change(({ box }) => ({ box: resizeBox(box, [1, 1], { x, y }, image()) }), "stretch");
  }
  return commands;
}

export function viewCommands(editor: Editor, viewport: Viewport): Commands {
  return {
    "zoom-in": { run: () => viewport.zoom(ZOOM_STEP) },
    "zoom-out": { run: () => viewport.zoom(1 / ZOOM_STEP) },
    fit: { run: () => viewport.fit() },
    hide: { run: () => (editor.shapesHidden = !editor.shapesHidden), pressed: () => editor.shapesHidden },
  };
}

export function canReview({ draft, image, config }: Editor): boolean {
  return config.mode === "review" && image !== null && draft !== null && draft.finished && draft.frame.can_review;
}

export function queueCommands(
  editor: Editor,
  toolbox: Toolbox,
  session: Session,
  say: (text: string) => void,
): Commands {
  /** Nothing half-made is left behind on a frame. */
  const leaving = (leave: () => unknown) => (): unknown => {
    if (toolbox.outlining) return say(word("finish-outline"));
    if (!editor.unclassed) return leave();
    editor.select(editor.unclassed);
    return say(word("choose-class"));
  };
  const reviewing = editor.config.mode === "review";
  return {
    done: {
      enabled: () => (reviewing ? canReview(editor) : editor.editable),
      run: leaving(() => {
        // What cannot be seen is not approved.
        if (editor.shapesHidden) return (editor.shapesHidden = false);
        return reviewing ? session.review("accepted") : session.finish();
      }),
    },
    next: { run: leaving(() => session.step(1)), enabled: () => !!editor.draft && editor.config.mode !== "view" },
    previous: { run: leaving(() => session.step(-1)), enabled: () => session.queue.at(-1) !== undefined },
    retry: { run: () => session.show() },
    restart: { run: () => session.restart() },
  };
}
