/** The upload form: starts an upload, sends its files in batches, and goes on after a break. */
import { csrfToken } from "./csrf";
import { bytesOf, type Chosen, chosenIn, droppedIn, nextBatch } from "./files";

interface Addresses {
  files: string;
  finish: string;
  page: string;
}

/** The server said no, and why. */
class Refusal extends Error {}

export function mountUpload(form: HTMLFormElement): void {
  const find = <Kind extends HTMLElement>(selector: string) => form.querySelector(selector) as Kind;
  const [dropzone, summary, alert] = [find("#dropzone"), find("#chosen strong"), find("[role=alert]")];
  const progress = find<HTMLProgressElement>("progress");
  let waiting: Chosen[] = [];
  let addresses: Addresses | undefined;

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

  function post(url: string, body: FormData | null, onProgress?: (bytes: number) => void): Promise<unknown> {
    return new Promise((resolve, reject) => {
      const request = new XMLHttpRequest(); // fetch cannot report how much it has sent
      request.open("POST", url);
      request.responseType = "json";
      request.setRequestHeader("X-CSRFToken", csrfToken());
      request.upload.addEventListener("progress", ({ loaded }) => onProgress?.(loaded));
      request.addEventListener("loadend", () => {
        const { detail } = (request.response ?? {}) as { detail?: string };
        if (request.status === 401 || request.responseURL.includes("/login/")) {
          reject(new Refusal(form.dataset.signedOut));
        } else if (request.status >= 200 && request.status < 300) resolve(request.response);
        else reject(detail ? new Refusal(detail) : new Error(request.statusText));
      });
      request.send(body);
    });
  }

  async function send(): Promise<string> {
    const details = new FormData(form);
    details.delete("csrfmiddlewaretoken");
    if (details.get("task") !== "eyes") details.delete("pig");
    addresses ??= (await post(form.action, details)) as Addresses;
    // The upload's details are on record now; changing them here would change nothing.
    for (const field of form.querySelectorAll(".form :is(input, select)")) field.setAttribute("disabled", "");
    progress.max = bytesOf(waiting);
    for (let sent = 0; waiting.length > 0; ) {
      const batch = nextBatch(waiting);
      const body = new FormData();
      for (const { path, file } of batch) {
        body.append("paths", path);
        body.append("files", file, "file");
      }
      await post(addresses.files, body, (bytes) => (progress.value = sent + bytes));
      sent += bytesOf(batch);
      choose(waiting.slice(batch.length));
    }
    await post(addresses.finish, null);
    return addresses.page;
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
        warn(error instanceof Refusal ? error.message : form.dataset.offline);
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
    if (!event.dataTransfer) return;
    droppedIn(event.dataTransfer).then(
      (files) => choose([...waiting, ...files]),
      (error: DOMException) => warn(error.message),
    );
  });
}
