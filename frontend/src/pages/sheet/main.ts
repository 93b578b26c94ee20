import { mountSheet } from "./sheet";

const sheet = document.querySelector<HTMLElement>("div#sheet");
if (sheet) mountSheet(sheet);
