import { union } from "../masks/mask";
import { shapeAt, withMask } from "../shapes";
import type { Editor } from "../state/editor";
import type { Shape } from "../types";
import { maskOf } from "./masking";
import type { Pointer, Tool } from "./tool";

/** Makes a second mask part of the first, whose status and name stand. */
export class MergeTool implements Tool {
  firstId: string | undefined;

  constructor(private readonly editor: Editor) {}

  press(): undefined {}

  tap(pointer: Pointer): boolean {
    const others = this.editor.shown.filter(({ id }) => id !== this.firstId);
    this.merge(shapeAt(others, pointer, 0));
    return true;
  }

  cursor(): string {
    return "pointer";
  }

  merge(second: Shape | undefined): void {
    const { editor } = this;
    const [first, image] = [editor.shapes.find(({ id }) => id === this.firstId), editor.draft?.frame];
    if (!image || !first || !second || first === second) return;
    if (!editor.canChange(first) || !editor.canChange(second)) return;
    const fields = {
      label: first.label || second.label,
      pig: first.pig ?? second.pig,
      tag_point: first.tag_point ?? second.tag_point,
    };
    const merged = withMask({ ...first, ...fields }, union(maskOf(first, image), maskOf(second, image)));
    if (!merged) return;
    editor.putAll([merged], second);
    editor.select(merged);
    editor.tool = "select";
  }
}
