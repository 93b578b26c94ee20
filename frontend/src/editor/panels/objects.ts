import { classGlyph } from "../../charts/markers";
import { clone, part, percent, show, word } from "../../charts/page";
import { whenChanged } from "../../charts/when-changed";
import type { Editor } from "../state/editor";
import type { Toolbox } from "../tools/toolbox";
import type { Shape } from "../types";
import type { Pigs } from "./pigs";

/** The list of the frame's shapes. */
export function mountObjects(editor: Editor, toolbox: Toolbox, pigs: Pigs): void {
  const list = part("objects");

  function row(shape: Shape, index: number): HTMLElement {
    const { draft } = editor;
    const item = clone("object-row");
    const score = draft?.isProposal(shape) ? draft.confidence(shape) : undefined;
    const details = [
      shape.side !== "unknown" && word(`side-${shape.side}`),
      shape.pig && pigs.name(shape.pig),
      // A reviewer should know what was only waved through.
      editor.config.mode !== "label" && shape.prelabel !== null && word(`prelabel-${shape.provenance}`),
    ];
    item.dataset.class = shape.label;
    item.classList.toggle("proposal", score !== undefined);
    show("number", String(index + 1), item);
    show("glyph", classGlyph(shape.label), item);
    show("class", editor.className(shape.label) ?? word("no-class"), item);
    show("details", details.filter(Boolean).join(" · "), item);
    show("score", score === undefined ? "" : percent(score), item);
    item.addEventListener("click", () => {
      toolbox.polygon.close();
      editor.select(shape);
    });
    return item;
  }

  const onShapes = whenChanged();
  const onSelect = whenChanged();
  editor.watch(() => {
    const { shapes, selected, draft } = editor;
    const inputs = [shapes, draft?.frame, pigs.known];
    onShapes(inputs, () => {
      list.replaceChildren(...shapes.map(row));
      show("object-count", String(shapes.length));
    });
    onSelect([...inputs, selected], () => {
      list.querySelectorAll("button").forEach((button, index) => {
        button.setAttribute("aria-pressed", String(shapes[index] === selected));
      });
      const current = selected && list.children[shapes.indexOf(selected)];
      if (list.children.length > 3) current?.scrollIntoView({ block: "nearest" });
    });
  });
}
