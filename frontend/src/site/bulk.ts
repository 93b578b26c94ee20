/** Picking frames in the browser of thumbnails, and the bar that acts on them. */
import { between } from "./ranges";

export function mountBulk(form: HTMLFormElement): void {
  const bar = form.querySelector<HTMLElement>(".action-bar");
  if (!bar) return;
  const boxes = [...form.querySelectorAll<HTMLInputElement>("[name=frames]")];
  const wholePage = form.querySelector("#whole-page") as HTMLInputElement;
  const everything = form.querySelector<HTMLInputElement>("[name=everything]");
  const action = bar.querySelector("[name=action]") as HTMLSelectElement;
  const status = bar.querySelector("[role=status]") as HTMLElement;
  let last: HTMLInputElement | undefined;

  const show = () => {
    const picked = boxes.filter(({ checked }) => checked).length;
    wholePage.checked = picked === boxes.length;
    if (everything && !wholePage.checked) everything.checked = false;
    bar.hidden = picked === 0;
    const count = everything?.checked ? status.dataset.total : picked;
    status.textContent = (status.dataset.text ?? "").replace("{count}", `${count}`);
    for (const field of bar.querySelectorAll<HTMLElement>("[data-for]:not([data-for=action])")) {
      field.hidden = field.dataset.for !== action.value;
      field.querySelector("input, select")?.toggleAttribute("disabled", field.hidden);
    }
    const question = (form.dataset.sure ?? "").replace("{count}", `${count}`);
    const isHarmless = ["second-reading", "clear-flag"].includes(action.value);
    form.dataset.confirm = isHarmless ? "" : question.replace("{action}", action.selectedOptions[0]?.text ?? "");
  };

  form.addEventListener("click", ({ target, shiftKey }) => {
    const box = target as HTMLInputElement;
    if (box === wholePage || box === everything) for (const each of boxes) each.checked = box.checked;
    if (!boxes.includes(box)) return;
    if (shiftKey) for (const each of between(boxes, last, box)) each.checked = box.checked;
    last = box;
  });
  form.addEventListener("change", show);
  window.addEventListener("pageshow", show);
}
