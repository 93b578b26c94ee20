/** Scripts find their elements by `data-part` and their words by `data-word`, so that templates hold all the text. */

export const LOCALE = /^(en(-us)?)?$/i.test(document.documentElement.lang) ? "en-GB" : document.documentElement.lang;

const words = new Map<string | undefined, string>();
for (const { content } of document.querySelectorAll<HTMLTemplateElement>("template[data-words]")) {
  for (const item of content.querySelectorAll<HTMLElement>("[data-word]")) {
    if (words.has(item.dataset.word)) throw new Error(`The page has the word "${item.dataset.word}" twice`);
    words.set(item.dataset.word, item.textContent);
  }
}

/** A translated phrase, with its `{names}` filled in. */
export function word(key: string, values: Record<string, string | number> = {}): string {
  const phrase = words.get(key);
  if (phrase === undefined) throw new Error(`The page has no word "${key}"`);
  return phrase.replace(/\{(\w+)\}/g, (_, name: string) => String(values[name]));
}

export function part<Kind extends HTMLElement = HTMLElement>(name: string, within: ParentNode = document): Kind {
  const element = within.querySelector<Kind>(`[data-part="${name}"]`);
  if (!element) throw new Error(`The page has no part "${name}"`);
  return element;
}

/** Set a part's text; without any, the part is hidden. */
export function show(name: string, text: string, within: ParentNode = document): void {
  const element = part(name, within);
  if (element.textContent !== text) element.textContent = text;
  element.hidden = !text;
}

export function clone(template: string): HTMLElement {
  return document.importNode(part<HTMLTemplateElement>(template).content, true).firstElementChild as HTMLElement;
}

export function readJson<Value>(id: string): Value {
  return JSON.parse(document.getElementById(id)?.textContent ?? "null") as Value;
}

// Rounded down, so that no model is shown as 100% sure.
const percents = new Intl.NumberFormat(LOCALE, { style: "percent", roundingMode: "floor" });

export function percent(share: number): string {
  return percents.format(share);
}
