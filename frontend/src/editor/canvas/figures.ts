/** Konva nodes for what is drawn over a frame. They lie in image pixels; `scale` keeps lines and text one size. */
import type { Group } from "konva/lib/Group";
import { Shape as Figure, type ShapeConfig } from "konva/lib/Shape";
import { Circle } from "konva/lib/shapes/Circle";
import { Label, Tag } from "konva/lib/shapes/Label";
import { Line } from "konva/lib/shapes/Line";
import { Rect } from "konva/lib/shapes/Rect";
import { Text } from "konva/lib/shapes/Text";
import { colour } from "../../charts/colours";
import { HANDLE_SIZE, handles } from "../boxes";
import type { Box, Point, Prompt, Shape, Size } from "../types";
import { outlinePath } from "./outlines";

export type Figures = (Figure | Group)[];

// These lie on the photograph, so they are the same in the light and dark themes.
const INK = "#101413";
const HALO = "rgb(0 0 0 / 55%)";
const WHITE = "#ffffff";
const FLOOR_COLOURED = "cannot-tell"; // its grey is lost on concrete without a dark edge
const TAG = "#ffe14d";
const [INCLUDED, EXCLUDED] = ["#00805d", "#c2410c"];
export const CHIP_HEIGHT = 17;

export function classColour(label: string): string {
  return label ? colour(`--class-${label}`) : WHITE;
}

export interface Look {
  selected: boolean;
  proposal: boolean;
  /** Whether a mask is tinted, or only outlined. */
  tinted: boolean;
}

/** Konva cannot tell where a `sceneFunc` draws. */
function figureWithin([x, y, width, height]: Box, config: ShapeConfig): Figure {
  return Object.assign(new Figure(config), { getSelfRect: () => ({ x, y, width, height }) });
}

export function shapeFigure(shape: Shape, scale: number, look: Look): Figure {
  const width = (look.selected ? 2.25 : 1.5) / scale;
  const path = shape.mask ? outlinePath(shape.mask, scale) : pathAround(shape.box, width);
  const paint = classColour(shape.label);
  return figureWithin(shape.box, {
    sceneFunc(context) {
      context.setAttr("lineJoin", "bevel");
      if (shape.mask && look.tinted) {
        context.setAttr("globalAlpha", look.selected ? 0.4 : 0.2);
        context.setAttr("fillStyle", paint);
        context.fill(path, "evenodd");
        context.setAttr("globalAlpha", 1);
      }
      const dashes = look.proposal ? [6 / scale, 4 / scale] : [];
      if (look.selected || !shape.mask || shape.label === FLOOR_COLOURED) {
        // An unbroken white edge picks the selected pig out of a crowd.
        const picked = look.selected && shape.mask;
        context.setLineDash(picked ? [] : dashes);
        context.setAttr("strokeStyle", picked && shape.label ? WHITE : HALO);
        context.setAttr("lineWidth", width + 2 / scale);
        context.stroke(path);
      }
      context.setLineDash(dashes);
      context.setAttr("strokeStyle", paint);
      context.setAttr("lineWidth", width);
      context.stroke(path);
    },
  });
}

/** A box's line runs just outside it, leaving every pixel of the eye to be seen. */
function pathAround([x, y, width, height]: Box, gap: number): Path2D {
  const path = new Path2D();
  path.rect(x - gap, y - gap, width + 2 * gap, height + 2 * gap);
  return path;
}

/** A few words in a class's colour: solid for a person's, and hollow for what a model proposes. */
export function chip(text: string, label: string, at: Point, scale: number, proposal = false): Label {
  const [ground, letters] = proposal ? [INK, classColour(label)] : [classColour(label), INK];
  const node = new Label({ x: at.x, y: at.y, scaleX: 1 / scale, scaleY: 1 / scale });
  const font = { fontFamily: "Inter Variable, sans-serif", fontSize: 11, fontStyle: "600" };
  node.add(new Tag({ fill: ground, cornerRadius: 3 }));
  node.add(new Text({ text, fill: letters, padding: (CHIP_HEIGHT - font.fontSize) / 2, ...font }));
  return node;
}

function knob({ x, y }: Point, side: number, scale: number): Rect {
  const size = side / scale;
  const look = { fill: WHITE, stroke: INK, strokeWidth: 1 / scale };
  return new Rect({ x: x - size / 2, y: y - size / 2, width: size, height: size, ...look });
}

export function handleFigures(box: Box, scale: number): Figures {
  return handles(box, scale).map(({ at }) => knob(at, HANDLE_SIZE, scale));
}

/** A light line on a dark one shows on any floor. */
function twoTone(scale: number, make: (look: { stroke: string; strokeWidth: number }) => Figure): Figures {
  return [make({ stroke: HALO, strokeWidth: 3 / scale }), make({ stroke: WHITE, strokeWidth: 1 / scale })];
}

export function polygonFigures(corners: Point[], pointer: Point | null, scale: number): Figures {
  const points = (pointer ? [...corners, pointer] : corners).flatMap(({ x, y }) => [x, y]);
  return [
    new Line({ points, closed: true, fill: "rgb(255 255 255 / 18%)" }),
    ...twoTone(scale, (look) => new Line({ points, ...look })),
    ...corners.map((corner, i) => knob(corner, i ? 5 : 10, scale)),
  ];
}

export function brushFigures({ x, y }: Point, radius: number, scale: number): Figures {
  return twoTone(scale, (look) => new Circle({ x, y, radius, ...look }));
}

export function crosshairFigures({ x, y }: Point, { width, height }: Size, scale: number): Figures {
  const look = { stroke: "rgb(255 255 255 / 55%)", strokeWidth: 1 / scale };
  return [new Line({ points: [0, y, width, y], ...look }), new Line({ points: [x, 0, x, height], ...look })];
}

/** Four ticks that leave the place itself to be seen. They turn yellow while the cursor is held down. */
export function keyCursorFigures({ x, y }: Point, held: boolean, scale: number): Figures {
  const ticks = [0, 90, 180, 270].map((rotation) => ({ x, y, rotation, points: [4 / scale, 0, 14 / scale, 0] }));
  return ticks.flatMap((tick) => [
    new Line({ ...tick, stroke: INK, strokeWidth: 4 / scale, lineCap: "square" }),
    new Line({ ...tick, stroke: held ? TAG : WHITE, strokeWidth: 2 / scale }),
  ]);
}

/** A ring, so that the tag itself can still be seen. */
export function tagFigures({ x, y }: Point, scale: number): Figures {
  const radius = Math.max(7 / scale, 9);
  return [
    new Circle({ x, y, radius, stroke: HALO, strokeWidth: 4 / scale }),
    new Circle({ x, y, radius, stroke: TAG, strokeWidth: 2 / scale }),
  ];
}

/** One node for them all, since a ragged mask has hundreds. */
export function cornerFigures(corners: Point[], current: Point | undefined, scale: number): Figures {
  if (corners.length === 0) return [];
  const path = new Path2D();
  for (const { x, y } of corners) path.rect(x - 3 / scale, y - 3 / scale, 6 / scale, 6 / scale);
  const [xs, ys] = [corners.map(({ x }) => x), corners.map(({ y }) => y)];
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  const all = figureWithin([left, top, Math.max(...xs) - left, Math.max(...ys) - top], {
    sceneFunc(context) {
      context.setAttr("fillStyle", WHITE);
      context.setAttr("strokeStyle", INK);
      context.setAttr("lineWidth", 1 / scale);
      context.fill(path);
      context.stroke(path);
    },
  });
  return current ? [all, knob(current, 11, scale).fill(TAG)] : [all];
}

/** Click-to-mask's box, and its clicks as plus and minus signs. */
export function promptFigures(points: Prompt["points"], box: Box | null, scale: number): Figures {
  const look = { stroke: WHITE, strokeWidth: 1.5 / scale };
  const arm = 3.5 / scale;
  const marks = points.flatMap(([x, y, on]) => [
    new Circle({ x, y, radius: 2 * arm, fill: on ? INCLUDED : EXCLUDED, ...look }),
    new Line({ x, y, points: [-arm, 0, arm, 0, ...(on ? [0, 0, 0, -arm, 0, arm] : [])], ...look }),
  ]);
  if (!box) return marks;
  const [x, y, width, height] = box;
  return [...twoTone(scale, (line) => new Rect({ x, y, width, height, ...line })), ...marks];
}
