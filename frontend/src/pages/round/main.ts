import { RoundPage } from "./page";

const form = document.querySelector<HTMLFormElement>("form#round");
if (form) new RoundPage(form).start();
