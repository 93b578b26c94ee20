import { mountBoxes } from "./boxes";
import { mountPreview } from "./preview";

mountPreview();
const picture = document.querySelector<SVGSVGElement>("svg#boxes");
if (picture) mountBoxes(picture);
