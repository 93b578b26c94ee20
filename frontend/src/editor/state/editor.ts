import { newShape, withShape } from "../shapes";
import type { Config, Shape, Shapes } from "../types";
import type { Draft } from "./draft";

export type ToolName = "select" | "box" | "polygon" | "part" | "cut" | "brush" | "eraser";

/** What is on screen and how it is being edited. Everything that is drawn follows from this. */
export class Editor {
  draft: Draft | null = null;
  image: ImageBitmap | null = null;
  tool: ToolName = "select";
  /** The class for new shapes. It is forgotten between frames, so that no pig inherits another's. */
  pen = "";
  /** In image pixels. */
  brushRadius = 16;
  /** A shape in the middle of a drag, shown in place of its stored self. */
  preview: Shape | null = null;
  /** Someone else's shapes, shown instead of this person's while a conflict is weighed. */
  comparison: Shapes | null = null;
  shapesHidden = false;
  onEdit: (draft: Draft) => void = () => {};
  private selectedId: string | null = null;
  /** Where in the list the selected shape was when it was deleted, so that Tab goes on from there. */
  private vacated = 0;
  private readonly views: (() => void)[] = [];
  private renderPending = false;

  constructor(readonly config: Config) {}

  get shapes(): Shapes {
    return this.comparison ?? this.draft?.shapes ?? [];
  }

  get selected(): Shape | undefined {
    return this.shapes.find(({ id }) => id === this.selectedId);
  }

  get unclassed(): Shape | undefined {
    return this.draft?.shapes.find(({ label }) => !label);
  }

  get editable(): boolean {
    return this.config.mode === "label" && this.image !== null && this.comparison === null;
  }

  /** The tool for a new shape. Someone who is painting goes on painting. */
  get drawingTool(): ToolName {
    return this.config.task === "eyes" ? "box" : this.tool === "brush" ? "brush" : "polygon";
  }

  className(key: string): string | undefined {
    return this.config.classes.find((each) => each.key === key)?.name;
  }

  watch(render: () => void): void {
    this.views.push(render);
  }

  /** Have every view drawn again, once, before the next paint. */
  changed(): void {
    if (this.renderPending) return;
    this.renderPending = true;
    requestAnimationFrame(() => {
      this.renderPending = false;
      for (const render of this.views) render();
    });
  }

  open(draft: Draft | null): void {
    this.draft = draft;
    this.image = this.preview = this.comparison = null;
    this.shapesHidden = false;
    this.pen = "";
    // An empty frame is there to be drawn on, and one with shapes to be checked.
    this.tool = draft?.shapes.length === 0 && this.config.mode === "label" ? this.drawingTool : "select";
    // An eye is too small to judge until it is in the magnifier.
    this.select(this.config.task === "eyes" ? draft?.shapes[0] : undefined);
  }

  select(shape: Shape | undefined): void {
    this.selectedId = shape?.id ?? null;
    this.vacated = 0;
    this.changed();
  }

  selectNeighbour(step: 1 | -1): void {
    const index = this.selected ? this.shapes.indexOf(this.selected) + step : this.vacated;
    this.select(this.shapes.at(index % this.shapes.length));
  }

  newShape(fields: Partial<Shape> = {}): Shape {
    return newShape({ label: this.pen, ...fields });
  }

  /** Store a new or changed shape, and select it. */
  put(shape: Shape, group?: string): void {
    this.edit((history) => history.push(withShape(history.present, shape), group));
    this.select(shape);
  }

  remove(shape: Shape): void {
    this.vacated = Math.max(this.shapes.indexOf(shape), 0);
    this.edit((history) => history.push(history.present.filter(({ id }) => id !== shape.id)));
  }

  undo(): void {
    this.edit((history) => history.undo());
  }

  redo(): void {
    this.edit((history) => history.redo());
  }

  private edit(change: (history: Draft["history"]) => void): void {
    if (!this.draft || !this.editable) return;
    change(this.draft.history);
    this.draft.touched = true;
    this.shapesHidden = false;
    this.onEdit(this.draft);
    this.changed();
  }
}
