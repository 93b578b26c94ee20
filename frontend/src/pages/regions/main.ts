/** Drawing a region for each stall on a camera's frame. They are kept as JSON in the form's hidden field. */

import { clone, part } from "../../charts/page";
import { between, type Box, LEAST_SIDE, moved, nextStall, type Point, resized } from "./boxes";

interface Region {
  stall: string;
  box: Box;
}

const ARROWS: Record<string, Point> = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

function mount(canvas: HTMLElement, field: HTMLInputElement): void {
  const size: Point = [Number(canvas.dataset.width), Number(canvas.dataset.height)];
  const regions: Region[] = [];

  function pointOf(event: PointerEvent): Point {
    const { left, top, width, height } = canvas.getBoundingClientRect();
    return [((event.clientX - left) / width) * size[0], ((event.clientY - top) / height) * size[1]];
  }

  function drag(start: PointerEvent, follow: (from: Point, to: Point) => void, end = (): void => {}): void {
    start.stopPropagation();
    const from = pointOf(start);
    const dragging = new AbortController();
    const options = { signal: dragging.signal };
    canvas.setPointerCapture(start.pointerId);
    canvas.addEventListener("pointermove", (event) => follow(from, pointOf(event)), options);
    canvas.addEventListener("lostpointercapture", () => (dragging.abort(), end()), options);
  }

  function add(region: Region): { change: (box: Box) => void; remove: () => void; input: HTMLInputElement } {
    const [shape, item] = [clone("box"), clone("item")];
    const input = part<HTMLInputElement>("stall", item);

    function change(box: Box): void {
      Object.assign(region, { box, stall: input.value });
      const [left, top, width, height] = box.map((side, index) => `${(side / size[index % 2 ? 1 : 0]) * 100}%`);
      Object.assign(shape.style, { left, top, width, height });
      shape.ariaLabel = part("name", shape).textContent = region.stall || "?";
      field.value = JSON.stringify(regions);
    }

    function remove(): void {
      regions.splice(regions.indexOf(region), 1);
      field.value = JSON.stringify(regions);
      shape.remove();
      item.remove();
    }

    shape.addEventListener("pointerdown", (event) => {
      const [box, adjust] = [region.box, event.target === part("handle", shape) ? resized : moved];
      drag(event, (from, to) => change(adjust(box, [to[0] - from[0], to[1] - from[1]], size)));
    });
    shape.addEventListener("keydown", (event) => {
      const arrow = ARROWS[event.key];
      const step = Math.ceil(size[0] / 200);
      if (event.key === "Delete") remove();
      if (!arrow) return;
      event.preventDefault();
      change((event.shiftKey ? resized : moved)(region.box, [arrow[0] * step, arrow[1] * step], size));
    });
    input.addEventListener("input", () => change(region.box));
    input.addEventListener("focus", () => shape.classList.add("named"));
    input.addEventListener("blur", () => shape.classList.remove("named"));
    part("remove", item).addEventListener("click", remove);

    regions.push(region);
    canvas.append(shape);
    part("list").append(item);
    input.value = region.stall;
    change(region.box);
    return { change, remove, input };
  }

  const next = (box: Box): Region => ({ stall: nextStall(regions.at(-1)?.stall), box });

  canvas.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    const region = next([...pointOf(event), 0, 0]);
    const { change, remove, input } = add(region);
    drag(
      event,
      (from, to) => change(between(from, to, size)),
      () => (Math.min(region.box[2], region.box[3]) < LEAST_SIDE ? remove() : input.select()),
    );
  });
  part("add").addEventListener("click", () => {
    const last = regions.at(-1)?.box;
    add(next(last ? moved(last, [last[2], 0], size) : between([0, 0], [size[0] / 3, size[1]], size))).input.select();
  });
  for (const region of (JSON.parse(field.value || "null") as Region[] | null) ?? []) add(region);
}

const canvas = document.querySelector<HTMLElement>('[data-part="canvas"]');
const field = document.querySelector<HTMLInputElement>('input[name="regions"]');
if (canvas && field) mount(canvas, field);
