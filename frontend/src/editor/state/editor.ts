import { whenChanged } from "../../charts/when-changed";
import { newShape, withShape } from "../shapes";
import type { Pointer } from "../tools/tool";
import type { Config, Shape, Shapes } from "../types";
import type { Draft } from "./draft";
import { Settings } from "./settings";

export const TOOLS = {
  eyes: ["select", "box"],
  tags: ["select", "segment", "polygon", "part", "cut", "split", "brush", "eraser", "corners", "merge", "tag"],
} as const;

export type ToolName = (typeof TOOLS)[keyof typeof TOOLS][number];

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
  /** The pointer that the arrow keys move, while it is in use. */
  keyCursor: Pointer | null = null;
  onEdit: (draft: Draft) => void = () => {};
  readonly settings: Settings;
  /** Grows whenever a choice of shape is made, even of none. */
  selections = 0;
  private selectedId: string | null = null;
  /** Where in the list the selected shape was when it was deleted, so that Tab goes on from there. */
  private vacated = 0;
  private readonly views: (() => void)[] = [];
  private renderPending = false;
  private strong: Shapes = [];
  private readonly onShapes = whenChanged();

  constructor(readonly config: Config) {
    this.settings = new Settings(config);
  }

  /** The shapes in the list: all but the pre-labels that the slider hides. */
  get shapes(): Shapes {
    const { draft, threshold } = this;
    this.onShapes([draft?.shapes, draft?.frame, threshold], () => {
      this.strong = draft?.shapes.filter((shape) => !draft.isWeak(shape, threshold)) ?? [];
    });
    return this.comparison ?? this.strong;
  }

  /** The shapes that the pointer can meet. */
  get shown(): Shapes {
    return this.shapes.filter(({ id }) => !this.draft?.hidden.has(id));
  }

  get threshold(): number {
    return this.config.mode === "label" ? this.settings.values.threshold : 0;
  }

  get selected(): Shape | undefined {
    return this.shapes.find(({ id }) => id === this.selectedId);
  }

  /** The selected shape, if it may be changed. */
  get target(): Shape | undefined {
    const { selected } = this;
    return selected && this.canChange(selected) ? selected : undefined;
  }

  get unclassed(): Shape | undefined {
    return this.draft?.shapes.find(({ label }) => !label);
  }

  get editable(): boolean {
    return this.config.mode === "label" && this.image !== null && this.comparison === null;
  }

  /** The tool for a new shape. Someone who is painting or clicking goes on doing so. */
  get drawingTool(): ToolName {
    if (this.config.task === "eyes") return "box";
    return this.tool === "brush" || this.tool === "segment" ? this.tool : "polygon";
  }

  canChange({ id }: Shape): boolean {
    return this.editable && !this.draft?.locked.has(id) && !this.draft?.hidden.has(id);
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
    this.image = this.preview = this.comparison = this.keyCursor = null;
    this.shapesHidden = false;
    this.pen = "";
    // An empty frame is there to be drawn on, and one with shapes to be checked.
    this.tool = draft && this.shapes.length === 0 && this.config.mode === "label" ? this.drawingTool : "select";
    // An eye is too small to judge until it is in the magnifier.
    this.select(this.unclassed ?? (this.config.task === "eyes" ? this.shapes[0] : undefined));
  }

  select(shape: Shape | undefined): void {
    this.selectedId = shape?.id ?? null;
    this.selections++;
    this.vacated = 0;
    this.changed();
  }

  selectNeighbour(step: 1 | -1): void {
    const index = this.selected ? this.shapes.indexOf(this.selected) + step : this.vacated;
    this.keyCursor = null; // the next arrow brings it to this shape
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

  /** Store some shapes and delete another in one step, leaving the selection alone. */
  putAll(shapes: Shapes, deleted?: Shape): void {
    const kept = ({ id }: Shape): boolean => id !== deleted?.id;
    this.edit((history) => history.push(shapes.reduce(withShape, history.present).filter(kept)));
  }

  remove(shape: Shape): void {
    this.vacated = Math.max(this.shapes.indexOf(shape), 0);
    this.putAll([], shape);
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
