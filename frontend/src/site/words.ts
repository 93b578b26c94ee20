export type Words = (name: string, values?: Record<string, string | number>) => string;

/** Translated sentences, from an element's data attributes, with their `{places}` filled in. */
export function wordsOf({ dataset }: HTMLElement): Words {
  return (name, values = {}) => (dataset[name] ?? "").replace(/\{(\w+)\}/g, (_all, key: string) => `${values[key]}`);
}
