/** Turns the farm's live events into `sowsight:<topic>` events on the document. They are hints to refetch. */

const QUIET_MS = 700;
const LONGEST_WAIT_MS = 15_000;
const TOPICS = ["job", "frames", "prelabels", "results", "stages", "herd", "clips", "blind"];

interface FarmEvent {
  topic: string;
  id?: number;
  state?: string;
}

const jobStates = new Map<number | undefined, string | undefined>();
/** Topics announced a moment ago, and whether more news has come since. */
const resting = new Map<string, boolean>();

export function listenToFarm(path: string, failures = 0, isFirst = true): void {
  const socket = new WebSocket(new URL(path, location.href.replace(/^http/, "ws")));
  socket.addEventListener("open", () => {
    failures = 0;
    // Whatever happened while nobody was listening. A page just loaded catches up only if it awaits something.
    if (!isFirst || document.querySelector(".job-progress, .editor, .timeline")) TOPICS.forEach(announce);
  });
  socket.addEventListener("message", ({ data }: MessageEvent<string>) => {
    announce(topicOf(JSON.parse(data) as FarmEvent));
  });
  socket.addEventListener("close", () => {
    setTimeout(() => listenToFarm(path, failures + 1, false), Math.min(500 * 2 ** failures, LONGEST_WAIT_MS));
  });
}

/** Mere progress redraws only its own bar, so that buttons stay still under the hand. */
function topicOf({ topic, id, state }: FarmEvent): string {
  if (topic !== "job") return topic;
  const isProgress = state === "running" && jobStates.get(id) === state;
  jobStates.set(id, state);
  return isProgress ? `progress-${id}` : topic;
}

function announce(topic: string): void {
  if (resting.has(topic)) {
    resting.set(topic, true);
    return;
  }
  resting.set(topic, false);
  document.dispatchEvent(new Event(`sowsight:${topic}`));
  setTimeout(() => {
    const hasNews = resting.get(topic);
    resting.delete(topic);
    if (hasNews) announce(topic);
  }, QUIET_MS);
}
