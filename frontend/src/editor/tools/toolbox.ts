import type { Api } from "../api";
import type { Editor, ToolName } from "../state/editor";
import { BoxTool } from "./box";
import { BrushTool } from "./brush";
import { CornersTool } from "./corners";
import { MergeTool } from "./merge";
import { PolygonTool } from "./polygon";
import { SegmentTool } from "./segment";
import { SelectTool } from "./select";
import { TagTool } from "./tag";
import type { Drag, Pointer, Tool } from "./tool";

/** Hands the pointer to the tool in use, from whichever view of the frame it is over. */
export class Toolbox {
  readonly polygon: PolygonTool;
  readonly corners: CornersTool;
  readonly merge: MergeTool;
  readonly segment: SegmentTool;
  private readonly select: SelectTool;
  private readonly tools: Record<ToolName, Tool>;
  private drag: Drag | undefined;

  constructor(
    private readonly editor: Editor,
    api: Api,
  ) {
    const [polygon, brush] = [(this.polygon = new PolygonTool(editor)), new BrushTool(editor)];
    this.tools = {
      select: (this.select = new SelectTool(editor)),
      box: new BoxTool(editor),
      segment: (this.segment = new SegmentTool(editor, api)),
      polygon,
      part: polygon,
      cut: polygon,
      split: polygon,
      brush,
      eraser: brush,
      corners: (this.corners = new CornersTool(editor)),
      merge: (this.merge = new MergeTool(editor)),
      tag: new TagTool(editor),
    };
  }

  get dragging(): boolean {
    return this.drag !== undefined;
  }

  get outlining(): boolean {
    return this.polygon.corners.length > 0;
  }

  /** Whether the tool takes the press. */
  press(pointer: Pointer): boolean {
    this.drag = this.current.press(pointer);
    return this.dragging;
  }

  move(pointer: Pointer): void {
    this.drag?.move(pointer);
  }

  hover(pointer: Pointer): void {
    this.current.hover?.(pointer);
  }

  release(outcome: "end" | "cancel"): void {
    this.drag?.[outcome]();
    this.drag = undefined;
    this.editor.preview = null;
  }

  /** A press that no tool took and that did not pan. */
  tap(pointer: Pointer): void {
    // The right button is for panning, and only click-to-mask has a use for a click with it.
    if (this.outlining || (pointer.contrary && this.current !== this.segment)) return;
    if (!this.current.tap?.(pointer)) this.select.tap(pointer);
  }

  cursor(pointer: Pointer): string {
    return this.current.cursor(pointer);
  }

  /** An outline that was under way is closed rather than lost. */
  use(tool: ToolName): void {
    this.polygon.close();
    this.editor.tool = tool;
    this.editor.shapesHidden = this.segment.excluding = false;
    this.merge.firstId = this.editor.selected?.id;
    // So that a class key pressed now is for the shape to come, not for the last one.
    if (tool === "box" || tool === "polygon") this.editor.select(undefined);
  }

  private get current(): Tool {
    return this.editor.editable ? this.tools[this.editor.tool] : this.select;
  }
}
