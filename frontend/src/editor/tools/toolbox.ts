import type { Editor, ToolName } from "../state/editor";
import { BoxTool } from "./box";
import { BrushTool } from "./brush";
import { PolygonTool } from "./polygon";
import { SelectTool } from "./select";
import type { Drag, Pointer, Tool } from "./tool";

/** Hands the pointer to the tool in use, from whichever view of the frame it is over. */
export class Toolbox {
  readonly polygon: PolygonTool;
  private readonly select: SelectTool;
  private readonly tools: Record<ToolName, Tool>;
  private drag: Drag | undefined;

  constructor(private readonly editor: Editor) {
    const [polygon, select, brush] = [new PolygonTool(editor), new SelectTool(editor), new BrushTool(editor)];
    [this.polygon, this.select] = [polygon, select];
    this.tools = { select, box: new BoxTool(editor), polygon, part: polygon, cut: polygon, brush, eraser: brush };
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

  release(outcome: "end" | "cancel"): void {
    this.drag?.[outcome]();
    this.drag = undefined;
    this.editor.preview = null;
  }

  /** A press that no tool took and that did not pan. */
  tap(pointer: Pointer): void {
    this.editor.select(this.select.shapeAt(pointer));
  }

  cursor(pointer: Pointer): string {
    return this.current.cursor(pointer);
  }

  /** An outline that was under way is closed rather than lost. */
  use(tool: ToolName): void {
    this.polygon.close();
    this.editor.tool = tool;
    this.editor.shapesHidden = false;
    // So that a class key pressed now is for the shape to come, not for the last one.
    if (tool === "box" || tool === "polygon") this.editor.select(undefined);
  }

  private get current(): Tool {
    return this.editor.editable ? this.tools[this.editor.tool] : this.select;
  }
}
