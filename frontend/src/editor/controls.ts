import type { Commands } from "./commands";
import type { Editor } from "./state/editor";
import type { Toolbox } from "./tools/toolbox";

/**
 * LabelImg's keys where it has one, since that is what people who label eyes already know.
 * Of several commands, a key runs the first that is enabled.
 */
const KEYS: Record<string, string | string[]> = {
  " ": "done",
  // Ctrl or Shift may still be down from moving the cursor, and that must not finish the frame.
  "ctrl+enter": ["cursor-click", "done"],
  d: "next",
  a: "previous",
  r: "send-back",
  v: "tool-select",
  w: ["tool-box", "cursor-hold"],
  p: "tool-polygon",
  "shift+p": "tool-part",
  x: "tool-cut",
  b: "tool-brush",
  e: ["tool-eraser", "take-stage"],
  "shift+e": "hide-hormones",
  c: "tool-segment",
  "shift+v": "tool-corners",
  t: "tool-tag",
  m: "tool-merge",
  k: "tool-split",
  o: "keep-apart",
  n: "new",
  "ctrl+v": "carry",
  ",": "threshold-lower",
  ".": "threshold-higher",
  "shift+f": "flag",
  y: "history",
  g: "light",
  l: "lock-selected",
  "shift+h": "hide-selected",
  "[": "brush-smaller",
  "]": "brush-larger",
  enter: ["cursor-click", "close-outline"],
  "shift+enter": ["cursor-exclude", "cursor-click"],
  escape: "cancel",
  tab: "next-object",
  "shift+tab": "previous-object",
  delete: "delete",
  backspace: "delete",
  s: "side",
  i: "name-pig",
  "ctrl+z": "undo",
  "ctrl+shift+z": "redo",
  "ctrl+y": "redo",
  "+": "zoom-in",
  "=": "zoom-in",
  "-": "zoom-out",
  f: "fit",
  h: "hide",
  "?": "help",
};
for (const way of ["left", "right", "up", "down"]) {
  KEYS[`arrow${way}`] = [`step-${way}`, `nudge-${way}`];
  KEYS[`shift+arrow${way}`] = [`creep-${way}`, `stretch-${way}`];
  KEYS[`ctrl+arrow${way}`] = `leap-${way}`;
}

/** Holding any other key down does its work once: a held Space must not approve frames unseen. */
const REPEATING = /^(creep|step|leap|nudge|stretch|zoom|brush|threshold)-|^(undo|redo)$/;
/** Keys that a focused control keeps for itself. A link has no use for Space. */
const CONTROLS = "a, button, summary";
const KEPT_BY: Record<string, string> = {
  " ": "button, summary",
  enter: CONTROLS,
  tab: CONTROLS,
  "shift+tab": CONTROLS,
};
const SLIDER_KEYS = /^(shift\+)?(arrow.*|tab|home|end)$/;

function chord(event: KeyboardEvent): string {
  // A Cyrillic or Greek layout has no Latin letters, so there the key's place counts.
  const foreign = /^Key/.test(event.code) && /^(?!\p{Script=Latin})\p{L}$/u.test(event.key);
  const key = (foreign ? event.code.slice(-1) : event.key).toLowerCase();
  if (event.getModifierState("AltGraph")) return key;
  // Some layouts need Shift for a digit or a sign, so it only counts with letters and named keys.
  const shift = event.shiftKey && /^[a-z]/.test(key);
  const held = [(event.ctrlKey || event.metaKey) && "ctrl", event.altKey && "alt", shift && "shift"];
  return [...held.filter(Boolean), key].join("+");
}

/** Connect keys and buttons to commands, and keep the buttons' states true. */
export function mountControls(
  root: HTMLElement,
  editor: Editor,
  toolbox: Toolbox,
  commands: Commands,
  report: (error: unknown) => void,
): void {
  const keys = { ...KEYS };
  for (const { key, hotkey } of editor.config.classes) keys[hotkey] = `class-${key}`;
  const enabled = (name: string): boolean => name in commands && (commands[name].enabled?.() ?? true);
  const run = (name: string): void => {
    if (!enabled(name) || (toolbox.dragging && !commands[name].duringDrag)) return;
    Promise.resolve(commands[name].run()).catch(report);
    editor.changed();
  };

  document.addEventListener("keydown", (event) => {
    // A field that has just been closed keeps the focus until the next paint, but must not swallow keys.
    const focused = event.target as HTMLElement;
    const target = focused.checkVisibility() ? focused : document.body;
    const pressed = chord(event);
    if (root.querySelector("dialog[open]") || target.closest("input:not([type=range]), textarea, select")) return;
    if (target.matches("[type=range]")) {
      if (SLIDER_KEYS.test(pressed)) return;
      target.blur();
    }
    if (pressed in KEPT_BY && target.closest(KEPT_BY[pressed])) return;
    const name = [keys[pressed] ?? []].flat().find(enabled);
    if (!name) return;
    event.preventDefault();
    if (!event.repeat || REPEATING.test(name)) run(name);
  });

  root.addEventListener("click", (event) => {
    const button = (event.target as HTMLElement).closest("button");
    // A clicked button gives up the focus, so that Space goes on meaning "done".
    if (button && event.detail > 0 && !button.closest("dialog")) button.blur();
    if (button?.dataset.command) run(button.dataset.command);
  });

  root.addEventListener("pointerup", ({ target }) => {
    if (target instanceof HTMLInputElement && target.type === "range") target.blur();
  });

  const buttons = root.querySelectorAll<HTMLButtonElement>("button[data-command]");
  editor.watch(() => {
    for (const button of buttons) {
      const name = button.dataset.command ?? "";
      const pressed = commands[name]?.pressed?.();
      button.disabled = !enabled(name);
      if (pressed !== undefined) button.setAttribute("aria-pressed", String(pressed));
    }
  });
}
