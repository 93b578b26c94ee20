import { classGlyph } from "../../charts/markers";
import { clone, part, percent, show, word } from "../../charts/page";
import { whenChanged } from "../../charts/when-changed";
import type { Commands } from "../commands";
import { isFromHormones } from "../shapes";
import type { Editor } from "../state/editor";
import type { Toolbox } from "../tools/toolbox";
import type { Shape } from "../types";
import type { Pigs } from "./pigs";

const SWITCHES = ["hidden", "locked"] as const;

/** The list of the frame's shapes, where each can be hidden or locked. */
export function mountObjects(editor: Editor, toolbox: Toolbox, pigs: Pigs): Commands {
  const list = part("objects");

  function toggle(name: (typeof SWITCHES)[number], shape: Shape | undefined): void {
    const ids = editor.draft?.[name];
    if (!ids || !shape) return;
    toolbox.polygon.close();
    if (!ids.delete(shape.id)) ids.add(shape.id);
    editor.changed();
  }

  function row(shape: Shape, index: number): HTMLElement {
    const { draft } = editor;
    const item = clone("object-row");
    const proposal = draft?.proposal(shape);
    const details = [
      proposal?.checked && word("prelabel-checked"),
      shape.side !== "unknown" && word(`side-${shape.side}`),
      shape.pig && pigs.name(shape.pig),
      isFromHormones(shape) && word("from-hormones"),
      shape.origin === "span" && word("from-span"),
      // A reviewer should know what was only waved through.
      editor.config.mode !== "label" && shape.prelabel !== null && word(`prelabel-${shape.provenance}`),
    ];
    item.dataset.class = shape.label;
    item.classList.toggle("proposal", proposal !== undefined);
    show("number", String(index + 1), item);
    show("glyph", classGlyph(shape.label), item);
    show("class", editor.className(shape.label) ?? word("no-class"), item);
    show("details", details.filter(Boolean).join(" · "), item);
    show("score", proposal && proposal.score !== null && !proposal.checked ? percent(proposal.score) : "", item);
    part("pick", item).addEventListener("click", () => {
      toolbox.polygon.close();
      if (editor.tool === "merge") toolbox.merge.merge(shape);
      else editor.select(shape);
    });
    for (const name of SWITCHES) part(name, item).addEventListener("click", () => toggle(name, shape));
    return item;
  }

  const onShapes = whenChanged();
  const onRows: ReturnType<typeof whenChanged>[] = [];
  const onSelect = whenChanged();
  editor.watch(() => {
    const { shapes, selected, draft } = editor;
    const inputs = [shapes, draft?.frame, pigs.known];
    onShapes(inputs, () => {
      for (const item of [...list.children].slice(shapes.length)) item.remove();
      onRows.length = shapes.length;
      shapes.forEach((shape, index) =>
        (onRows[index] ??= whenChanged())([shape, draft?.proposal(shape), pigs.known], () => {
          if (index < list.children.length) list.children[index].replaceWith(row(shape, index));
          else list.append(row(shape, index));
        }),
      );
      show("object-count", String(shapes.length));
    });
    onSelect([...inputs, selected, draft?.hidden.size, draft?.locked.size], () => {
      shapes.forEach((shape, index) => {
        const item = list.children[index];
        part("pick", item).ariaPressed = String(shape === selected);
        for (const name of SWITCHES) part(name, item).ariaPressed = String(draft?.[name].has(shape.id));
      });
      const current = selected && list.children[shapes.indexOf(selected)];
      if (list.children.length > 3) current?.scrollIntoView({ block: "nearest" });
    });
  });

  const enabled = (): boolean => editor.selected !== undefined;
  return {
    "hide-selected": { enabled, run: () => toggle("hidden", editor.selected) },
    "lock-selected": { enabled: () => enabled() && editor.editable, run: () => toggle("locked", editor.selected) },
  };
}
