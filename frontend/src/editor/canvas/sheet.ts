import { Layer } from "konva/lib/Layer";
import { whenChanged } from "../../charts/when-changed";
import type { Figures } from "./figures";

const SPILL = 8; // on screen: how far a line or a knob can stick out of its figure's bounds

/** One of a scene's canvases. It wipes only what it drew last, so that the browser repaints no more than that. */
export class Sheet {
  readonly layer = new Layer({ listening: false, clearBeforeDraw: false });
  private readonly onInputs = whenChanged();
  private drawn = { x: 0, y: 0, width: 0, height: 0 };

  get canvas(): HTMLCanvasElement {
    return this.layer.getNativeCanvasElement();
  }

  draw(inputs: unknown[], make: () => Figures): void {
    const { layer } = this;
    this.onInputs(inputs, () => {
      layer.destroyChildren();
      for (const figure of make()) layer.add(figure);
      layer.getContext().clear(this.drawn);
      layer.drawScene();
      const { x, y, width, height } = layer.getClientRect();
      const spill = layer.hasChildren() ? SPILL : 0;
      this.drawn = { x: x - spill, y: y - spill, width: width + 2 * spill, height: height + 2 * spill };
    });
  }
}
