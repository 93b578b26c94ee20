import { clone, part, show, word } from "../../charts/page";
import type { Api } from "../api";
import type { Pig } from "../types";
import { explain } from "./messages";

const TYPING_PAUSE_MS = 150;

/** Pigs' names, fetched as they are needed, and the dialog for choosing a pig from a herd of any size. */
export class Pigs {
  private readonly names = new Map<number, string>();
  private readonly asked = new Set<number>();
  private readonly dialog = part<HTMLDialogElement>("pig-dialog");
  private readonly input = part<HTMLInputElement>("pig-search");
  private chosen: (pig: Pig | null) => void = () => {};

  constructor(
    private readonly api: Api,
    private readonly changed: () => void,
  ) {
    let timer: ReturnType<typeof setTimeout> | undefined;
    this.input.addEventListener("input", () => {
      clearTimeout(timer);
      timer = setTimeout(() => void this.search(), TYPING_PAUSE_MS);
    });
    part("pig-form").addEventListener("submit", (event) => {
      event.preventDefault();
      void this.chooseTyped();
    });
    part("no-pig").addEventListener("click", () => this.close(null));
  }

  /** Grows whenever a name arrives. */
  get known(): number {
    return this.names.size;
  }

  name(id: number): string {
    if (!this.names.has(id) && !this.asked.has(id)) {
      this.asked.add(id);
      this.api.pig(id).then(
        (pig) => this.learn(pig),
        () => {}, // the placeholder stays
      );
    }
    return this.names.get(id) ?? "…";
  }

  choose(then: (pig: Pig | null) => void): void {
    this.chosen = then;
    this.input.value = "";
    part("pig-results").replaceChildren();
    this.dialog.showModal();
    void this.search();
  }

  private learn({ id, name }: Pig): void {
    this.names.set(id, name);
    this.changed();
  }

  private close(pig: Pig | null): void {
    if (pig) this.learn(pig);
    this.dialog.close();
    this.chosen(pig);
  }

  /** Enter takes a pig only when the text leaves no doubt which is meant. */
  private async chooseTyped(): Promise<void> {
    const found = await this.search();
    const typed = this.input.value.trim().toLowerCase();
    const meant = found.length === 1 ? found : found.filter(({ name }) => name.toLowerCase() === typed);
    if (meant.length === 1 && this.dialog.open) this.close(meant[0]);
  }

  private async search(): Promise<Pig[]> {
    const text = this.input.value;
    try {
      const { results, next } = await this.api.searchPigs(text.trim());
      if (text !== this.input.value) return [];
      part("pig-results").replaceChildren(...results.map((pig) => this.row(pig)));
      show("pig-note", results.length === 0 ? word("no-pigs") : next ? word("more-pigs") : "");
      return results;
    } catch (error) {
      show("pig-note", explain(error));
      return [];
    }
  }

  private row(pig: Pig): HTMLElement {
    const item = clone("pig-row");
    show("name", pig.name, item);
    item.addEventListener("click", () => this.close(pig));
    return item;
  }
}
