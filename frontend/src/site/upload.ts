/** The upload form: starts an upload, sends its pictures in batches and its videos in pieces, and goes on after a break. */
import { bytesOf, type Chosen, chosenIn, droppedIn, isVideo, nextBatch } from "./files";
import { post, Refusal, SignedOut } from "./sending";
import { type Arrival, pageOf, sendVideo, type VideoPlan } from "./videos";

interface Addresses {
  files: string;
  finish: string;
  page: string;
}

const REFUSALS_SHOWN = 5;

export function mountUpload(form: HTMLFormElement): void {
  const find = <Kind extends HTMLElement>(selector: string) => form.querySelector(selector) as Kind;
  const [dropzone, summary, alert] = [find("#dropzone"), find("#chosen strong"), find("[role=alert]")];
  const progress = find<HTMLProgressElement>("progress");
  let waiting: Chosen[] = [];
  let addresses: Addresses | undefined;
  let sentDetails: FormData | undefined;
  let videosSent: Arrival[] = [];
  let refusals: string[] = [];

  function choose(files: Chosen[]): void {
    waiting = files;
    const megabytes = new Intl.NumberFormat(document.documentElement.lang, {
      style: "unit",
      unit: "megabyte",
      maximumFractionDigits: 1,
    }).format(bytesOf(files) / 1e6);
    summary.textContent = (summary.dataset.text ?? "").replace("{count}", `${files.length}`).replace("{size}", megabytes);
    find("#chosen").hidden = files.length === 0;
  }

  function warn(message = ""): void {
    alert.textContent = message;
    alert.hidden = !message;
  }

  /** Counts what is sent as it goes, on top of what is no longer waiting. */
  function showProgress(bytes: number): void {
    progress.value = progress.max - bytesOf(waiting) + bytes;
  }

  async function sendPictures(details: FormData): Promise<string> {
    addresses ??= await post<Addresses>(form.action, details);
    // The upload's details are on record now; changing them here would change nothing.
    setFixed(true);
    while (waiting.length > 0) {
      const batch = nextBatch(waiting);
      const body = new FormData();
      for (const { path, file } of batch) {
        body.append("paths", path);
        body.append("files", file, "file");
      }
      await post(addresses.files, body, showProgress);
      choose(waiting.slice(batch.length));
    }
    await post(addresses.finish, null);
    return addresses.page;
  }

  /** One that is refused, such as a recorder's empty file, does not stop the rest. */
  async function sendVideos(details: FormData, videos: Chosen[]): Promise<void> {
    details.set("videos", [...videosSent, ...videos].map(({ path }) => path).join("\n"));
    const plan = await post<VideoPlan>(form.dataset.planVideos ?? "", details);
    for (const video of videos) {
      try {
        videosSent.push(await sendVideo(plan, video, showProgress));
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        refusals.push(error.message);
      }
      choose(waiting.filter((file) => file !== video));
    }
  }

  /** Returns the page that shows what became of the files. */
  async function send(): Promise<string> {
    // Once the fields are disabled, they are no longer part of the form's data.
    const details = addresses && sentDetails ? sentDetails : (sentDetails = new FormData(form));
    details.delete("csrfmiddlewaretoken");
    if (details.get("task") !== "eyes") details.delete("pig");
    progress.max = bytesOf(waiting);
    const areVideos = await Promise.all(waiting.map(isVideo));
    const videos = waiting.filter((_file, index) => areVideos[index]);
    if (videos.length > 0) await sendVideos(details, videos);
    const picturesPage = addresses || waiting.length > 0 ? await sendPictures(details) : "";
    if (refusals.length > 0) {
      const rest = videosSent.length > 0 || picturesPage ? form.dataset.restSent : "";
      const message = [...refusals.slice(0, REFUSALS_SHOWN), rest].join(" ");
      startAfresh();
      throw new Refusal(message);
    }
    return videosSent.length > 0 ? pageOf(form.dataset.videos ?? "", videosSent, !!picturesPage) : picturesPage;
  }

  function startAfresh(): void {
    [addresses, videosSent, refusals] = [undefined, [], []];
    setFixed(false);
  }

  function setFixed(fixed: boolean): void {
    for (const field of form.querySelectorAll(".form :is(input, select)")) field.toggleAttribute("disabled", fixed);
  }

  function setBusy(busy: boolean): void {
    form.inert = busy;
    progress.hidden = !busy;
  }

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (!addresses && waiting.length === 0) return warn(form.dataset.noFiles);
    warn();
    setBusy(true);
    void send().then(
      (page) => {
        setBusy(false);
        location.assign(page);
      },
      (error: unknown) => {
        setBusy(false);
        if (error instanceof Refusal) warn(error.message);
        else warn(error instanceof SignedOut ? form.dataset.signedOut : form.dataset.offline);
      },
    );
  });
  window.addEventListener("beforeunload", (event) => {
    if (form.inert) event.preventDefault();
  });

  for (const input of form.querySelectorAll<HTMLInputElement>("input[type=file]")) {
    input.addEventListener("change", () => {
      choose([...waiting, ...chosenIn(input)]);
      input.value = "";
    });
  }
  find("#chosen button").addEventListener("click", () => choose([]));
  // Anywhere on the page: a near miss would otherwise make the browser open the file.
  document.addEventListener("dragover", (event) => {
    event.preventDefault();
    dropzone.classList.add("over");
  });
  document.addEventListener("dragleave", () => dropzone.classList.remove("over"));
  document.addEventListener("drop", (event) => {
    event.preventDefault();
    dropzone.classList.remove("over");
    // What is under way has been sorted into videos and pictures already.
    if (!event.dataTransfer || form.inert) return;
    droppedIn(event.dataTransfer).then(
      (files) => choose([...waiting, ...files]),
      (error: DOMException) => warn(error.message),
    );
  });
}
