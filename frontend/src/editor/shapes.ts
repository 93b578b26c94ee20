import { boxContains } from "./boxes";
import { boundingBox, contains, type Mask } from "./masks/mask";
import { decode, encode } from "./masks/rle";
import type { Point, Shape, Shapes } from "./types";
import { uuid } from "./uuid";

export function newShape(fields: Partial<Shape>): Shape {
  const blank = { label: "", box: [0, 0, 0, 0], mask: null, side: "unknown", pig: null, prelabel: null } as const;
  return { id: uuid(), ...blank, ...fields };
}

/** The shape with other pixels, or null when none are left. */
export function withMask(shape: Shape, mask: Mask): Shape | null {
  const box = boundingBox(mask);
  return box && { ...shape, box, mask: encode(mask) };
}

/** The middle of the pixel that marks the tag. */
export function tagOf({ tag_point }: Shape): Point | undefined {
  return tag_point ? { x: tag_point[0] + 0.5, y: tag_point[1] + 0.5 } : undefined;
}

/** The list with this shape in place of its earlier self, or at the end if it is new. */
export function withShape(shapes: Shapes, shape: Shape): Shapes {
  const index = shapes.findIndex(({ id }) => id === shape.id);
  return index < 0 ? [...shapes, shape] : shapes.with(index, shape);
}

export function sameShapes(first: Shapes, second: Shapes): boolean {
  return first.length === second.length && first.every((shape, i) => shape === second[i]);
}

/** The smallest shape under a point, so that one lying inside another can be picked. */
export function shapeAt(shapes: Shapes, point: Point, margin: number): Shape | undefined {
  const area = ({ box }: Shape): number => box[2] * box[3];
  return shapes
    .filter(({ box, mask }) => boxContains(box, point, margin) && (!mask || contains(decode(mask), point)))
    .sort((a, b) => area(a) - area(b))[0];
}

export function isFromHormones({ from_hormones, origin }: Shape): boolean {
  return from_hormones === true || origin === "hormones";
}
