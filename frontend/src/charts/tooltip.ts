import { part, show } from "./page";

export interface Tip {
  title: string;
  lines: string[];
  image?: string;
}

const GAP = 14;

/** Show the page's one tooltip beside a point of the window. */
export function showTip({ title, lines, image }: Tip, x: number, y: number): void {
  const tip = part("tip");
  const crop = part<HTMLImageElement>("tip-crop");
  show("tip-title", title);
  show("tip-text", lines.join("\n"));
  crop.hidden = !image;
  if (image && crop.getAttribute("src") !== image) {
    crop.removeAttribute("src"); // or the last crop would stand under this mark's words while the new one loads
    crop.src = image;
  }
  tip.hidden = false;
  const { width, height } = tip.getBoundingClientRect();
  tip.style.left = `${Math.max(x + GAP + width < innerWidth ? x + GAP : x - GAP - width, 0)}px`;
  tip.style.top = `${Math.max(y + GAP + height < innerHeight ? y + GAP : y - GAP - height, 0)}px`;
}

export function hideTip(): void {
  part("tip").hidden = true;
}
