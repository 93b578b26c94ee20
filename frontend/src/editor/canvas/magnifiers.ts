import { clone, part, show } from "../../charts/page";
import { whenChanged } from "../../charts/when-changed";
import { tagOf } from "../shapes";
import type { Draft } from "../state/draft";
import type { Editor } from "../state/editor";
import type { Toolbox } from "../tools/toolbox";
import type { Box, Shape, Shapes } from "../types";
import { Scene } from "./scene";

const MOST_AT_ONCE = 6; // any more would be no larger than in the frame
const HEAD_SHARE = 0.45; // of a pig's length
const SMALLEST_HEAD = 48;

/** Each eye, or the selected pig's head, enlarged from the full image. The tools work here too. */
export function mountMagnifiers(editor: Editor, toolbox: Toolbox): void {
  const tiles: ((shape: Shape | undefined) => void)[] = [];
  editor.watch(() => {
    const shapes = subjects(editor);
    while (tiles.length < Math.max(shapes.length, 1)) tiles.push(newTile(editor, toolbox));
    tiles.forEach((render, i) => render(shapes[i]));
    part("magnifiers").dataset.count = String(shapes.length);
    part("magnifier-empty").hidden = shapes.length > 0;
  });
}

function subjects({ config, shapes, selected }: Editor): Shapes {
  if (config.task === "tags") return selected ? [selected] : [];
  const index = selected ? shapes.indexOf(selected) : 0;
  const first = index - (index % MOST_AT_ONCE);
  return shapes.slice(first, first + MOST_AT_ONCE);
}

function newTile(editor: Editor, toolbox: Toolbox): (shape: Shape | undefined) => void {
  const tile = part("magnifiers").appendChild(clone("magnifier-tile"));
  const scene = new Scene(part<HTMLDivElement>("magnifier", tile), editor, toolbox, "magnifier");
  const { viewport } = scene;
  const onSubject = whenChanged();
  let subject: Shape | undefined;
  tile.addEventListener("pointerdown", () => subject !== editor.selected && editor.select(subject), { capture: true });
  return (shape) => {
    const { draft } = editor;
    subject = shape;
    // The first keeps its size while it is empty, so that the next eye is drawn without waiting for a layout.
    tile.hidden = !shape && tile.previousElementSibling !== null;
    tile.inert = !shape;
    if (shape && draft) {
      onSubject([shape.id, shape.tag_point, draft.heads.get(shape.id)], () => (viewport.moved = false));
      viewport.image = { width: draft.frame.width, height: draft.frame.height };
      if (!viewport.moved) viewport.frame(focusOf(shape, draft), shape.mask ? 0.9 : 0.6);
      tile.dataset.class = shape.label;
      tile.classList.toggle("selected", shape === editor.selected);
      show("number", String(editor.shapes.indexOf(shape) + 1), tile);
    }
    scene.render(shape ? editor.image : null);
  };
}

/** The whole shape, until it is known where the pig's head is. */
function focusOf(shape: Shape, draft: Draft): Box {
  const head = draft.heads.get(shape.id) ?? tagOf(shape);
  if (!head) return shape.box;
  const side = Math.max(HEAD_SHARE * Math.max(shape.box[2], shape.box[3]), SMALLEST_HEAD);
  return [head.x - side / 2, head.y - side / 2, side, side];
}
