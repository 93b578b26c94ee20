import { part, word } from "../charts/page";
import { clamp, moveBox, resizeBox, sameBox } from "./boxes";
import type { Viewport } from "./canvas/viewport";
import { carriedBoxes } from "./state/carry";
import { type Editor, type ToolName, TOOLS } from "./state/editor";
import type { Session } from "./state/session";
import { ARROWS } from "./tools/key-cursor";
import type { Toolbox } from "./tools/toolbox";
import type { Shape, Side } from "./types";

/** Something that a key or a button does. Buttons name theirs in `data-command`. */
export interface Command {
  run(): unknown;
  enabled?(): boolean;
  pressed?(): boolean;
  /** Any other command waits until the drag is over. */
  duringDrag?: boolean;
}

export type Commands = Record<string, Command>;

const SIDES: Side[] = ["left", "right", "unknown"];
const OWN_JUDGEMENT = { from_hormones: false, origin: "own", reason: undefined };
const BRUSH_RADII = [1, 2, 3, 5, 8, 12, 16, 24, 32, 48, 64, 96];
const ZOOM_STEP = 1.5;

export function toolCommands(editor: Editor, toolbox: Toolbox): Commands {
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
  const startNew = (): void => {
    toolbox.use(editor.drawingTool);
    editor.select(undefined);
  };
  return {
    ...Object.fromEntries(TOOLS[editor.config.task].map(tool)),
    "brush-smaller": resizeBrush(-1),
    "brush-larger": resizeBrush(1),
    "close-outline": { run: () => toolbox.polygon.close(), enabled: () => toolbox.polygon.corners.length > 2 },
    new: { enabled, run: startNew },
    cancel: {
      duringDrag: true,
      run() {
        if (toolbox.dragging) toolbox.release("cancel");
        else if (toolbox.outlining) toolbox.polygon.corners = [];
        else if (toolbox.segment.waiting) toolbox.segment.abandon();
        else if (editor.tool !== "select") toolbox.use("select");
        else if (editor.keyCursor) editor.keyCursor = null;
        else editor.select(undefined);
      },
    },
  };
}

export function maskCommands(editor: Editor, toolbox: Toolbox): Commands {
  const { settings } = editor;
  const { segment, merge } = toolbox;
  const polarity = (excluding: boolean): Command => ({
    enabled: () => editor.tool === "segment",
    pressed: () => segment.excluding === excluding,
    run: () => (segment.excluding = excluding),
  });
  const onTarget = (name: ToolName, run = (): void => toolbox.use(name)): Command => ({
    run,
    enabled: () => editor.target !== undefined,
    pressed: () => editor.tool === name,
  });
  return {
    "tool-corners": onTarget("corners"),
    "tool-split": onTarget("split"),
    // From the keyboard: M, Tab to the other pig, and M again.
    "tool-merge": onTarget("merge", () => {
      if (editor.tool === "merge") merge.merge(editor.target);
      else toolbox.use("merge");
    }),
    "clicks-include": polarity(false),
    "clicks-exclude": polarity(true),
    "keep-apart": {
      enabled: () => editor.editable,
      pressed: () => settings.values.keepApart,
      run: () => settings.set({ keepApart: !settings.values.keepApart }),
    },
  };
}

export function shapeCommands(editor: Editor, toolbox: Toolbox): Commands {
  const canEdit = (): boolean => editor.target !== undefined;
  const change = (fields: (shape: Shape) => Partial<Shape>, group?: string): Command => ({
    enabled: canEdit,
    run() {
      const shape = editor.target;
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
    delete: orLastCorner(() => {
      if (toolbox.corners.current) toolbox.corners.deleteCurrent();
      else if (editor.target) editor.remove(editor.target);
    }, canEdit),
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
        if (!forNewPig()) change(() => ({ label: key, ...OWN_JUDGEMENT })).run();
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
  const zoom = (factor: number): Command => ({
    duringDrag: true,
    run: () => viewport.zoom(factor, editor.keyCursor ? viewport.toScreen(editor.keyCursor) : undefined),
  });
  return {
    "zoom-in": zoom(ZOOM_STEP),
    "zoom-out": zoom(1 / ZOOM_STEP),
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
  askWhyFlagged: () => void,
  finisher: Pick<Session, "finish">,
): Commands {
  /** Nothing half-made is left behind on a frame. */
  const leaving = (leave: () => unknown) => (): unknown => {
    if (toolbox.outlining) return say(word("finish-outline"));
    if (toolbox.segment.waiting) return say(word("mask-on-its-way"));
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
        if (editor.shapesHidden || editor.shown.length < editor.shapes.length) {
          editor.shapesHidden = false;
          editor.draft?.hidden.clear();
          return say(word("shown-again"));
        }
        return reviewing ? session.review("accepted") : finisher.finish();
      }),
    },
    next: { run: leaving(() => session.step(1)), enabled: () => !!editor.draft && editor.config.mode !== "view" },
    previous: { run: leaving(() => session.step(-1)), enabled: () => session.queue.at(-1) !== undefined },
    flag: { run: leaving(askWhyFlagged), enabled: () => !!editor.draft && editor.config.mode !== "view" },
    unflag: { run: () => session.unflag() },
    history: { run: leaving(() => part("history").click()), enabled: () => !!editor.draft },
    carry: {
      enabled: () => editor.config.task === "eyes" && editor.editable && session.queue.at(-1) !== undefined,
      run() {
        const before = session.queue.at(-1);
        const boxes = before ? carriedBoxes(editor, before) : [];
        if (boxes.length === 0) return say(word("nothing-to-carry"));
        toolbox.use("select");
        editor.putAll(boxes);
        return editor.select(boxes[0]);
      },
    },
    retry: { run: () => session.show() },
    restart: { run: () => session.restart() },
  };
}
