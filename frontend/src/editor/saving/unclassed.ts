import type { Shapes } from "../types";
import type { Shelf } from "./store";

/** Shapes that have no class yet. The server takes none, so they wait here in case the tab is closed or killed. */
export class Unclassed {
  constructor(
    private readonly shelf: Shelf,
    private readonly prefix: string,
  ) {}

  on(frame: number): Shapes {
    return JSON.parse(this.shelf.getItem(this.prefix + frame) ?? "[]") as Shapes;
  }

  keep(frame: number, shapes: Shapes): void {
    const unclassed = shapes.filter(({ label }) => !label);
    this.shelf.removeItem(this.prefix + frame);
    try {
      if (unclassed.length) this.shelf.setItem(this.prefix + frame, JSON.stringify(unclassed));
    } catch {
      // In a full browser they last as long as the page, which warns before it closes.
    }
  }
}
