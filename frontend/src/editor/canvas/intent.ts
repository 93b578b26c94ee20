import { word } from "../../charts/page";
import type { Editor } from "../state/editor";
import type { Pointer } from "../tools/tool";
import type { Toolbox } from "../tools/toolbox";

/** What a press would do, and in which class's colour, said beside the pointer. */
export function intent(editor: Editor, { segment, merge }: Toolbox, pointer: Pointer): [text: string, label: string] {
  const { tool, pen, shapes } = editor;
  const shape = tool === "merge" ? shapes.find(({ id }) => id === merge.firstId) : editor.selected;
  const excluding = tool === "segment" && (segment.excluding || pointer.contrary);
  const startsNew = !shape && (tool === "brush" || (tool === "segment" && !excluding));
  if (tool === "box" || tool === "polygon" || startsNew) {
    const name = editor.className(pen);
    return [name ? word("intent-new-class", { name }) : word("intent-new"), pen];
  }
  if (!shape) return [word(tool === "tag" ? "intent-tag" : "intent-pick"), ""];
  const number = shapes.indexOf(shape) + 1;
  if (!editor.canChange(shape)) return [word("intent-locked", { number }), ""];
  const named = tool === "tag" || tool === "merge" || tool === "split";
  const verb = named ? tool : tool === "cut" || tool === "eraser" || excluding ? "remove" : "add";
  return [word(`intent-${verb}`, { number }), shape.label];
}
