const resolved = new Map<string, string>();

export const darkScheme = matchMedia("(prefers-color-scheme: dark)");
darkScheme.addEventListener("change", () => resolved.clear());

/** A style sheet token as a canvas can use it. Only an element can resolve `light-dark()`. */
export function colour(token: string): string {
  let value = resolved.get(token);
  if (value === undefined) {
    const probe = document.body.appendChild(document.createElement("span"));
    probe.style.color = `var(${token})`;
    resolved.set(token, (value = getComputedStyle(probe).color));
    probe.remove();
  }
  return value;
}
