import { part } from "../../charts/page";
import { clamp } from "../boxes";
import type { Commands } from "../commands";
import type { Editor } from "../state/editor";

const LEVELS = 256;

/** Brightness, contrast and gamma, as one filter that the style sheet puts on every picture of the animal. */
export function mountLight(editor: Editor): Commands {
  const panel = part("light");
  const sliders = ["brightness", "contrast", "gamma"].map((name) => part<HTMLInputElement>(name));
  const adjusted = (): boolean => sliders.some((slider) => slider.valueAsNumber !== 0);

  function apply(): void {
    // The sliders count in doublings, so that the middle changes nothing.
    const [brightness, contrast, gamma] = sliders.map((slider) => 2 ** slider.valueAsNumber);
    const curve = Array.from({ length: LEVELS }, (_, level) => {
      const lit = brightness * (level / (LEVELS - 1)) ** (1 / gamma);
      return clamp((lit - 0.5) * contrast + 0.5, 0, 1).toFixed(4);
    });
    for (const channel of part("tone-curve").children) channel.setAttribute("tableValues", curve.join(" "));
    part("editor").classList.toggle("adjusted", adjusted());
    editor.changed();
  }

  panel.addEventListener("input", apply);
  panel.addEventListener("keydown", (event) => {
    if (event.key !== "Escape") return;
    event.stopPropagation();
    panel.hidden = true;
    editor.changed();
  });
  return {
    light: {
      pressed: () => adjusted() || !panel.hidden,
      run() {
        panel.hidden = !panel.hidden;
        sliders[0].focus();
      },
    },
    "reset-light": {
      enabled: adjusted,
      run() {
        for (const slider of sliders) slider.valueAsNumber = 0;
        apply();
      },
    },
  };
}
