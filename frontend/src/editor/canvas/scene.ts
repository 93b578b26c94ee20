import { Konva } from "konva/lib/Global";
import { Image as Picture } from "konva/lib/shapes/Image";
import { Stage } from "konva/lib/Stage";
import { classGlyph } from "../../charts/markers";
import { percent, word } from "../../charts/page";
import { HANDLE_OFFSET, HANDLE_SIZE } from "../boxes";
import { tagOf } from "../shapes";
import type { Editor } from "../state/editor";
import type { Pointer } from "../tools/tool";
import type { Toolbox } from "../tools/toolbox";
import type { Shape } from "../types";
import * as figures from "./figures";
import { Gestures } from "./gestures";
import { Glide } from "./glide";
import { intent } from "./intent";
import { Sheet } from "./sheet";
import { Viewport } from "./viewport";

const CRISP_FROM_SCALE = 16;
const ROOM_FOR_CAPTION = 260;

Konva.autoDrawEnabled = false; // `render` knows which layers have changed

/**
 * One editable view of the frame. The photograph, the shapes at rest and what is being worked on each have a layer,
 * so that a brush stroke redraws only the last.
 */
export class Scene {
  readonly viewport = new Viewport();
  private readonly stage: Stage;
  private readonly gestures: Gestures;
  private readonly glide: Glide;
  private readonly layers = { photo: new Sheet(), resting: new Sheet(), active: new Sheet() };

  constructor(
    private readonly element: HTMLDivElement,
    private readonly editor: Editor,
    private readonly toolbox: Toolbox,
    private readonly role: "stage" | "magnifier",
  ) {
    this.stage = new Stage({ container: element, width: 1, height: 1, listening: false });
    this.stage.add(this.layers.photo.layer, this.layers.resting.layer, this.layers.active.layer);
    // The mouse takes over from the arrow keys, though a nudge of it must not drop what they are holding.
    element.addEventListener("pointerdown", () => (editor.keyCursor = null));
    element.addEventListener("pointermove", () => toolbox.dragging || (editor.keyCursor = null));
    this.gestures = new Gestures(element, this.viewport, toolbox, role === "magnifier", () => editor.changed());
    this.layers.photo.canvas.classList.add("editor-photo");
    this.glide = new Glide(this.layers.resting.canvas, () => editor.changed());
    new ResizeObserver(([{ contentRect }]) => {
      this.viewport.screen = { width: contentRect.width || 1, height: contentRect.height || 1 };
      editor.changed();
    }).observe(element);
  }

  render(image: ImageBitmap | null): void {
    const { editor, layers, stage } = this;
    const { x, y, scale, screen } = this.viewport;
    if (stage.width() !== screen.width || stage.height() !== screen.height) {
      // Or Konva would draw the old figures again, in places that no sheet knows to wipe.
      for (const { layer } of Object.values(layers)) layer.destroyChildren();
      stage.size(screen);
    }
    stage.setAttrs({ x, y, scaleX: scale, scaleY: scale });
    this.element.dataset.view = `${x} ${y} ${scale}`;

    const view = [image, x, y, scale, screen];
    layers.photo.draw(view, () => {
      layers.photo.layer.imageSmoothingEnabled(scale < CRISP_FROM_SCALE);
      layers.photo.canvas.getContext("2d")!.imageSmoothingQuality = "medium";
      return image ? [new Picture({ image, ...this.viewport.image })] : [];
    });

    const visible = image !== null && !editor.shapesHidden;
    const shown = visible ? editor.shown : [];
    const { selected, preview } = editor;
    const active = (visible && preview) || shown.find((shape) => shape === selected);
    const resting = shown.filter(({ id, box }) => id !== active?.id && this.viewport.shows(box));
    // Only what shows in a resting shape, so that work on another one never has the crowd drawn again.
    const looks = (shape: Shape) => [shape, editor.shapes.indexOf(shape), editor.draft?.proposal(shape)];
    const content = [image, screen, this.crowded, ...shown.filter(({ id }) => id !== active?.id).flatMap(looks)];
    this.glide.follow(this.viewport, content, () =>
      layers.resting.draw([...view, ...content], () => [
        ...resting.map((shape) => this.figure(shape, false)),
        ...resting.flatMap((shape) => this.tag(shape)),
        ...resting.flatMap((shape) => this.caption(shape, false)),
      ]),
    );

    const { polygon, segment, corners } = this.toolbox;
    const dragging = editor.keyCursor !== null && this.toolbox.dragging;
    const aim = editor.tool === "select" ? null : this.aim;
    const tool = [editor.tool, editor.pen, editor.brushRadius, editor.editable, editor.target, aim, editor.keyCursor];
    const work = [polygon.corners.length, segment.prompt, segment.box, segment.excluding, corners.current, dragging];
    layers.active.draw([...view, active, editor.shapes, ...tool, ...work], () => [
      ...(active ? this.activeFigures(active) : []),
      ...(image && editor.editable ? this.toolFigures() : []),
      ...(image && editor.keyCursor ? figures.keyCursorFigures(editor.keyCursor, dragging, scale) : []),
    ]);
  }

  private get crowded(): boolean {
    return this.editor.config.task === "eyes" && this.editor.shapes.length > 2;
  }

  private get aim(): Pointer | null {
    const { keyCursor } = this.editor;
    if (!keyCursor) return this.gestures.hover;
    return this.role === "stage" ? keyCursor : null;
  }

  private figure(shape: Shape, selected: boolean): figures.Figures[number] {
    const proposal = this.editor.draft?.isProposal(shape) ?? false;
    // The magnifier is for judging ears, so it shows true colours unless the mask itself is being worked on.
    const tinted = this.role === "stage" || (selected && !["select", "tag"].includes(this.editor.tool));
    return figures.shapeFigure(shape, this.viewport.scale, { selected, proposal, tinted });
  }

  private tag(shape: Shape): figures.Figures {
    const tag = tagOf(shape);
    return tag ? figures.tagFigures(tag, this.viewport.scale) : [];
  }

  private activeFigures(shape: Shape): figures.Figures {
    const { target, tool, preview } = this.editor;
    const resizable = target && tool === "select" && !shape.mask;
    return [
      this.figure(shape, true),
      ...this.tag(shape),
      ...(preview ? [] : this.caption(shape, true)),
      ...(resizable ? figures.handleFigures(shape.box, this.viewport.scale) : []),
    ];
  }

  private caption(shape: Shape, selected: boolean): figures.Figures {
    if (this.role === "magnifier") return [];
    const { editor } = this;
    const { scale } = this.viewport;
    const proposal = editor.draft?.proposal(shape);
    const score = proposal?.checked ? undefined : proposal?.score;
    const name = editor.className(shape.label) ?? word("no-class");
    const [x, y, width, height] = shape.box;
    const number = editor.shapes.indexOf(shape) + 1;
    // In a crowded pen, whole captions would cover each other and the ears.
    const brief = !selected && (shape.mask ? width * scale < ROOM_FOR_CAPTION : this.crowded);
    const words = brief ? [classGlyph(shape.label), number] : [`${number}.`, name, score && ` ${percent(score)}`];
    const text = words.filter(Boolean).join(" ");
    const chip = figures.chip(text, shape.label, { x: x + width / 2, y }, scale, proposal !== undefined);
    chip.offsetX(chip.width() / 2);
    if (shape.mask && !selected) {
      chip.y(y + height / 2).offsetY(figures.CHIP_HEIGHT / 2);
    } else {
      // Clear of the handles: above the shape, or below one at the top of the view.
      const gap = shape.mask ? 4 : HANDLE_OFFSET + HANDLE_SIZE;
      if (y * scale + this.viewport.y > gap + figures.CHIP_HEIGHT) chip.offsetY(gap + figures.CHIP_HEIGHT);
      else chip.y(y + height).offsetY(-gap);
    }
    return [chip];
  }

  private toolFigures(): figures.Figures {
    const { tool, brushRadius, preview } = this.editor;
    const { scale, image } = this.viewport;
    const hover = this.aim;
    const { polygon, segment, corners } = this.toolbox;
    if (tool === "corners") return figures.cornerFigures(corners.rings.flat(), corners.current, scale);
    const drawn = polygon.corners.length ? figures.polygonFigures(polygon.corners, hover, scale) : [];
    if (tool === "segment") {
      const { points = [], box = null } = segment.prompt ?? {};
      drawn.push(...figures.promptFigures(points, segment.box ?? box, scale));
    }
    if (!hover || tool === "select") return drawn;
    const radius = tool === "brush" || tool === "eraser" ? brushRadius : 0;
    if (radius) drawn.push(...figures.brushFigures(hover, radius, scale));
    if (preview) return drawn;
    if (tool === "box") drawn.push(...figures.crosshairFigures(hover, image, scale));
    const offset = radius * 0.7 + 14 / scale;
    const beside = { x: hover.x + offset, y: hover.y + offset };
    return [...drawn, figures.chip(...intent(this.editor, this.toolbox, hover), beside, scale)];
  }
}
