import { part, percent, show } from "../../charts/page";
import { whenChanged } from "../../charts/when-changed";
import type { Editor } from "../state/editor";
import type { Toolbox } from "../tools/toolbox";
import type { Frame } from "../types";
import { Scene } from "./scene";
import type { Viewport } from "./viewport";

/** The whole frame. Returns its viewport, for the zoom keys and buttons. */
export function mountStage(editor: Editor, toolbox: Toolbox): Viewport {
  const element = part<HTMLDivElement>("stage");
  const scene = new Scene(element, editor, toolbox, "stage");
  const { viewport } = scene;
  const onSelect = whenChanged();
  let shown: Frame | undefined;
  editor.watch(() => {
    const frame = editor.draft?.frame;
    if (frame) {
      viewport.image = { width: frame.width, height: frame.height };
      if (!viewport.moved || !keepsZoom(shown, frame)) viewport.fit();
      shown = frame;
    }
    const { selected } = editor;
    onSelect([selected?.id], () => selected && viewport.reveal(selected.box));
    scene.render(editor.image);
    element.dataset.frame = editor.image && frame ? String(frame.id) : "";
    show("zoom", percent(viewport.scale));
  });
  return viewport;
}

/** A stall's camera finds the eye in much the same place each time; a pen has to be seen whole. */
function keepsZoom(before: Frame | undefined, frame: Frame): boolean {
  if (before?.id === frame.id) return true;
  const sameCamera = frame.camera_name !== null && frame.camera_name === before?.camera_name;
  return frame.task === "eyes" && sameCamera && frame.width === before.width && frame.height === before.height;
}
