/** Small things that templates ask for with data attributes. */

export function mountBehaviours(): void {
  document.addEventListener("submit", (event) => {
    const question = (event.target as HTMLFormElement).dataset.confirm;
    if (question && !confirm(question)) event.preventDefault();
  });
  document.addEventListener("change", ({ target }) => {
    // While a year is being typed, each digit makes a date: 0002, 0020, 0202.
    const field = target as HTMLInputElement;
    if (field.type === "date" && field.value.startsWith("0")) return;
    field.closest<HTMLFormElement>("form[data-submit-on-change]")?.requestSubmit();
  });
  document.addEventListener("click", ({ target }) => {
    closeMenus(target as Node);
    const button = (target as Element).closest<HTMLElement>("[data-copy]");
    if (button) void copy(button);
  });
  document.addEventListener("keydown", ({ key }) => {
    if (key === "Escape") closeMenus(null);
  });
  for (const select of document.querySelectorAll<HTMLSelectElement>("select[data-guess]")) {
    select.value ||= Intl.DateTimeFormat().resolvedOptions().timeZone;
  }
}

function closeMenus(except: Node | null): void {
  for (const menu of document.querySelectorAll<HTMLDetailsElement>("details.menu[open]")) {
    menu.open = menu.contains(except);
  }
}

async function copy(button: HTMLElement): Promise<void> {
  const field = button.previousElementSibling as HTMLInputElement;
  field.select();
  // Over plain HTTP, as on a farm's own network, browsers offer only the older way.
  if (window.isSecureContext) await navigator.clipboard.writeText(field.value);
  else document.execCommand("copy");
  button.textContent = button.dataset.copy ?? "";
}
