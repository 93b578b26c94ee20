/** The slider that shows what each threshold would keep. */

export function mountPreview(): void {
  // On the document, as a preview arrives after the page.
  document.addEventListener("input", ({ target }) => {
    const slider = target as HTMLInputElement;
    if (slider.matches(".sieve [type=range]") && slider.form) show(slider.form, slider);
  });
}

function show(form: HTMLFormElement, slider: HTMLInputElement): void {
  const threshold = slider.dataset.thresholds?.split(" ")[slider.valueAsNumber] ?? "";
  for (const tile of form.querySelectorAll<HTMLElement>("[data-kept-by]")) {
    tile.classList.toggle("kept", tile.dataset.keptBy?.split(" ").includes(threshold) ?? false);
  }
  slider.ariaValueText = threshold;
  (form.elements.namedItem("threshold") as HTMLInputElement).value = threshold;
  (form.elements.namedItem("shown") as HTMLOutputElement).value = threshold;
  (form.elements.namedItem("kept") as HTMLOutputElement).value = `${form.querySelectorAll("li.kept").length}`;
}
