/** The pig's page: her hormones, people's labels and each model's predictions along one time axis. */
import { TimeAxis } from "./axis";
import { drawHormones } from "./hormones";
import { drawLane, legendItem } from "./lanes";
import { part, readJson, show, word } from "./page";
import { drawStages } from "./stages";
import { toLocalInput, toSeconds } from "./time";
import type { LabelClass, Sighting, Timeline } from "./types";

const ROOM_FOR_ROW_NAMES = 560;
const NEWEST_MODELS = 2; // of each task; a farm that retrains often would otherwise scroll past dozens

const root = part("timeline");
const { url = "", pages = "" } = root.dataset;
const classes = readJson<LabelClass[]>("timeline-classes");
const namedRows = root.clientWidth >= ROOM_FOR_ROW_NAMES;
const spanForm = document.querySelector<HTMLFormElement>('[data-part="span-form"]');
let axis: TimeAxis | undefined;
let latestRequest = 0;
let allModels = false;
let drawn = "";

/** Each model's name and predictions, the newest model first. */
function byModel(predictions: Timeline["predictions"]): [string, Sighting[]][] {
  return [...new Map(predictions.map(({ model, model_name }) => [model, model_name]))]
    .sort(([a], [b]) => b - a)
    .map(([id, name]) => [name, predictions.filter(({ model }) => model === id)]);
}

function drawLanes(axis: TimeAxis, { bands, labels, predictions }: Timeline): void {
  const legend = new Set(classes.filter(({ key }) => bands.some(({ stage }) => stage === key)));
  part("earlier-models").hidden = true;
  for (const task of new Set(classes.map(({ task }) => task))) {
    const ofTask = <Item extends { task: string }>(items: Item[]): Item[] => items.filter((item) => item.task === task);
    const addLane = (title: string, note: string, sightings: Sighting[]): void => {
      if (sightings.length === 0) return;
      drawLane(part("rows"), axis, { title, note, sightings, classes: ofTask(classes), pages, namedRows });
      ofTask(classes).forEach((each) => legend.add(each));
    };
    addLane(word("labels"), word(`labelled-${task}`), ofTask(labels));
    byModel(ofTask(predictions)).forEach(([name, sightings], age) => {
      if (allModels || age < NEWEST_MODELS) addLane(name, word(`predicted-${task}`), sightings);
      else part("earlier-models").hidden = false;
    });
  }
  part("legend").replaceChildren(...(namedRows && !bands.length ? [] : [...legend].map(legendItem)));
}

function chooseSpan(span: [number, number], zone: string): void {
  ["since", "until"].forEach((name, i) => {
    const input = spanForm?.elements.namedItem(name) as HTMLInputElement;
    input.value = toLocalInput(new Date(span[i] * 1000).toISOString(), zone);
  });
}

function draw(timeline: Timeline): void {
  const { results, bands, events, labels, predictions, undated } = timeline;
  const dated = [...events, ...labels, ...predictions];
  const times = [...results.map(({ drawn_at }) => drawn_at), ...dated.map(({ at }) => at)];
  const empty = times.length === 0;
  axis ??= new TimeAxis(timeline.time_zone, { gutter: namedRows ? 136 : 36, onSelect: spanForm ? chooseSpan : undefined });
  axis.clear();
  part("rows").replaceChildren();
  part("dates").replaceChildren();
  part("simulated").hidden = !timeline.simulated;
  part("empty").hidden = !empty;
  part("chart").hidden = part("zoom-buttons").hidden = empty;
  part("no-results").hidden = results.length > 0;
  part("no-labels").hidden = labels.length > 0;
  part("no-predictions").hidden = predictions.length > 0;
  show("undated", undated ? word("undated", { count: undated }) : "");
  if (empty) return;
  show("zone", word("zone", { zone: timeline.time_zone }));
  axis.cover(times.map(toSeconds));
  if (results.length) drawHormones(part("rows"), axis, results, { height: 84, bands });
  if (bands.length || events.length) drawStages(part("rows"), axis, timeline, { classes });
  drawLanes(axis, timeline);
  axis.addDates(part("dates"));
}

async function load(): Promise<void> {
  const request = ++latestRequest;
  const timeline = await fetch(url, { headers: { Accept: "application/json" } })
    .then((response) => (response.ok ? (response.json() as Promise<Timeline>) : null))
    .catch(() => null);
  if (request !== latestRequest) return;
  part("failed").hidden = timeline !== null;
  root.removeAttribute("aria-busy");
  // Most of a farm's news is about other pigs, and redrawing would close the tip that is being read.
  const text = JSON.stringify([timeline, allModels]);
  if (timeline && text !== drawn) draw(timeline);
  drawn = text;
}

const actions = {
  earlier: () => axis?.pan(-0.5),
  later: () => axis?.pan(0.5),
  closer: () => axis?.zoom(2),
  wider: () => axis?.zoom(0.5),
  whole: () => axis?.reset(),
  reload: () => void load(),
  "earlier-models"() {
    allModels = true;
    void load();
  },
};
for (const [name, act] of Object.entries(actions)) part(name).addEventListener("click", act);
for (const topic of ["results", "stages", "prelabels"]) document.addEventListener(`sowsight:${topic}`, actions.reload);
void load();
