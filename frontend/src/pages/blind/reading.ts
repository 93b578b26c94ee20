/** One eye at a time, one key for each. */
import { uuid } from "../../editor/uuid";
import { RefusedError, requestJson } from "../../site/requests";
import { wordsOf } from "../../site/words";
import { type Answer, Outbox } from "./outbox";

const AHEAD = 4;
const MOST_SECONDS = 3600;

interface Eye {
  eye: string;
  answer: string | null;
}

export async function mountReading(root: HTMLElement): Promise<void> {
  const { url = "", reader } = root.dataset;
  const say = wordsOf(root);
  const part = (name: string) => root.querySelector(`[data-part=${name}]`) as HTMLElement;
  const alert = root.querySelector("[role=alert]") as HTMLElement;
  const buttons = [...root.querySelectorAll<HTMLButtonElement>("[data-answer]")];
  const pictures = new Map<string, HTMLImageElement>();
  let eyes: Eye[] = [];
  let at = 0;
  let isOpen = true;
  let trouble = "";
  let shownAt = 0;

  const causeOf = (error: unknown) => (error instanceof RefusedError ? error.message : say("offline"));
  const outbox = new Outbox(`sowsight-blind:${url}:${reader}`, send, (error) => {
    trouble = error ? causeOf(error) : "";
    showState();
  });

  async function send(readings: Answer[]): Promise<void> {
    isOpen = (await requestJson<{ open: boolean }>(`${url}readings/`, { readings, reader })).open;
  }

  function pictureOf({ eye }: Eye): HTMLImageElement {
    const known = pictures.get(eye);
    if (known) return known;
    const picture = Object.assign(new Image(), { src: `${url}picture/?eye=${eye}`, alt: say("alt"), draggable: false });
    picture.onload = picture.onerror = () => {
      if (!picture.naturalWidth) pictures.delete(eye); // it is asked for again when its turn comes
      if (!picture.isConnected) return;
      shownAt = performance.now();
      showState();
    };
    pictures.set(eye, picture);
    return picture;
  }

  /** Nobody can answer for an eye that they have not seen. */
  const canAnswer = () => isOpen && Boolean(part("eye").querySelector("img")?.naturalWidth);

  function showState(): void {
    const read = eyes.filter(({ answer }) => answer).length;
    const picture = part("eye").querySelector("img");
    const isBroken = picture?.complete && !picture.naturalWidth;
    alert.textContent = !isOpen ? say("closed") : trouble || (isBroken ? say("broken") : "");
    alert.hidden = !alert.textContent;
    part("state").textContent = say(outbox.waiting.length ? "saving" : "saved", { read });
    Object.assign(root.querySelector("progress") as HTMLElement, { max: eyes.length || 1, value: read });
    for (const button of buttons) {
      button.disabled = !canAnswer();
      button.ariaPressed = `${button.dataset.answer === eyes[at]?.answer}`;
    }
  }

  /** Past the last eye come those that were passed by, and then the end. */
  function goTo(place: number): void {
    const unread = eyes.findIndex(({ answer }) => !answer);
    at = place < eyes.length ? Math.max(place, 0) : unread < 0 ? eyes.length : unread;
    const eye = eyes[at];
    part("eye").replaceChildren(...(eye ? [pictureOf(eye)] : []));
    part("eye").hidden = !eye;
    part("done").hidden = Boolean(eye);
    part("place").textContent = eye ? say("place", { place: at + 1, size: eyes.length }) : "";
    eyes.slice(at + 1).filter(({ answer }) => !answer).slice(0, AHEAD).forEach(pictureOf);
    shownAt = performance.now();
    showState();
  }

  function goToUnread(from: number): void {
    const next = eyes.findIndex(({ answer }, place) => place >= from && !answer);
    goTo(next < 0 ? eyes.length : next);
  }

  function give(answer: string): void {
    const eye = eyes[at];
    if (!eye || !canAnswer()) return;
    eye.answer = answer;
    const seconds = Math.min(Math.round((performance.now() - shownAt) / 100) / 10, MOST_SECONDS);
    outbox.add({ id: uuid(), eye: eye.eye, answer, seconds });
    goToUnread(at + 1);
  }

  const unsent = outbox.waiting;
  try {
    ({ eyes, open: isOpen } = await requestJson<{ eyes: Eye[]; open: boolean }>(`${url}eyes/`));
  } catch (error) {
    trouble = causeOf(error);
    return showState();
  }
  const given = new Map(unsent.map(({ eye, answer }) => [eye, answer]));
  for (const eye of eyes) eye.answer = given.get(eye.eye) ?? eye.answer;
  goToUnread(0);
  void outbox.flush();

  root.addEventListener("click", ({ target }) => {
    const { answer, step } = (target as Element).closest("button")?.dataset ?? {};
    if (answer) give(answer);
    else if (step) goTo(at + Number(step));
  });
  document.addEventListener("keydown", (event) => {
    const { key, repeat, ctrlKey, metaKey, altKey } = event;
    const answer = buttons.find(({ dataset }) => dataset.key === key)?.dataset.answer;
    if (ctrlKey || metaKey || altKey) return;
    if (answer) {
      if (!repeat) give(answer);
    } else if (key === "ArrowLeft" || key === "Backspace") goTo(at - 1);
    else if (key === "ArrowRight") goTo(at + 1);
    else return;
    event.preventDefault();
  });
  addEventListener("beforeunload", (event) => trouble && outbox.waiting.length && event.preventDefault());
}
