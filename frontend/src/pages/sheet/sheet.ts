/** The contact sheet: pick out the wrong crops, give them their class, and approve the rest. */
import { csrfToken } from "../../site/csrf";
import { between } from "../../site/ranges";

interface Verdict {
  id: number;
  label: string | null;
}

export function mountSheet(sheet: HTMLElement): void {
  const { url = "", task, class: predicted = "", offline, unseen } = sheet.dataset;
  const tiles = [...sheet.querySelectorAll<HTMLElement>("[role=option]")];
  const classButtons = [...sheet.querySelectorAll<HTMLElement>("[data-verdict]")];
  const approve = sheet.querySelector("#approve-sheet") as HTMLElement;
  const undo = document.getElementById("undo-sheet") as HTMLElement;
  const alert = sheet.querySelector("[role=alert]") as HTMLElement;
  const memory = `sowsight-sheet:${url}:${task}`;
  // Kept as they are given, so that a reload or a lost connection costs nothing.
  const given = new Map(JSON.parse(sessionStorage.getItem(memory) ?? "[]") as [string, string][]);
  const scrolledTo = new Set<Element>();
  let last: HTMLElement | undefined;
  let sending = false;

  const idOf = (tile: HTMLElement) => tile.dataset.id ?? "";
  const picked = () => tiles.filter((tile) => tile.ariaSelected === "true");
  const pick = (some: HTMLElement[], on: boolean) => some.forEach((tile) => (tile.ariaSelected = `${on}`));

  function warn(message = ""): void {
    alert.textContent = message;
    alert.hidden = !message;
    if (message) (alert.parentElement as HTMLElement).hidden = false;
  }

  function showVerdicts(): void {
    for (const tile of tiles) {
      const verdict = given.get(idOf(tile));
      const badge = tile.querySelector(".verdict") as HTMLElement;
      badge.hidden = verdict === undefined;
      badge.textContent = classButtons.find(({ dataset }) => dataset.verdict === verdict)?.lastChild?.textContent ?? "";
      tile.className = verdict === "" ? "rejected" : (verdict ?? "");
    }
  }

  function give(verdict: string): void {
    const focused = tiles.filter((tile) => tile === document.activeElement);
    for (const tile of picked().length ? picked() : focused) {
      if (verdict === predicted) given.delete(idOf(tile));
      else given.set(idOf(tile), verdict);
    }
    sessionStorage.setItem(memory, JSON.stringify([...given]));
    pick(tiles, false);
    warn();
    showVerdicts();
  }

  async function send(verdicts: Verdict[], afterwards: () => void): Promise<void> {
    if (sending) return;
    sending = true;
    const response = await fetch(url, {
      method: "POST",
      headers: { "Content-Type": "application/json", "X-CSRFToken": csrfToken() },
      body: JSON.stringify({ task, verdicts }),
    }).catch(() => null);
    if (response?.ok) {
      const { applied } = (await response.json()) as { applied: number };
      if (applied < verdicts.length) sessionStorage.setItem(`${memory}:late`, `${verdicts.length - applied}`);
      return afterwards();
    }
    sending = false;
    warn(((await response?.json().catch(() => null)) as { detail?: string } | null)?.detail ?? offline);
  }

  function approveTheRest(): void {
    if (picked().length) return warn(approve.dataset.picked);
    // Only what could be seen is approved; the others come again on the next sheet.
    const seen = tiles.filter((tile) => scrolledTo.has(tile) && tile.querySelector("img")?.naturalWidth);
    if (seen.length === 0) return warn(unseen);
    const verdicts = seen.map((tile) => ({ id: Number(idOf(tile)), label: given.get(idOf(tile)) ?? predicted }));
    void send(verdicts, () => {
      sessionStorage.setItem(`${memory}:last`, JSON.stringify({ predicted, verdicts }));
      seen.forEach((tile) => given.delete(idOf(tile)));
      sessionStorage.setItem(memory, JSON.stringify([...given]));
      location.assign(`?class=${predicted}`);
    });
  }

  function undoLastSheet(): void {
    const stored = sessionStorage.getItem(`${memory}:last`);
    if (!stored) return;
    const earlier = JSON.parse(stored) as { predicted: string; verdicts: Verdict[] };
    void send(
      earlier.verdicts.map(({ id }) => ({ id, label: null })),
      () => {
        for (const { id, label } of earlier.verdicts) if (label !== earlier.predicted) given.set(`${id}`, label ?? "");
        sessionStorage.setItem(memory, JSON.stringify([...given]));
        sessionStorage.removeItem(`${memory}:last`);
        location.assign(`?class=${earlier.predicted}`);
      },
    );
  }

  function move(key: string): void {
    const columns = tiles.filter(({ offsetTop }) => offsetTop === tiles[0]?.offsetTop).length;
    const steps: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns };
    const at = tiles.indexOf(document.activeElement as HTMLElement);
    tiles[at < 0 ? 0 : at + (steps[key] ?? 0)]?.focus();
  }

  const watcher = new IntersectionObserver(
    (entries) => entries.forEach(({ target, intersectionRatio }) => intersectionRatio > 0.7 && scrolledTo.add(target)),
    { threshold: 0.75, rootMargin: `0px 0px -${approve.parentElement?.offsetHeight ?? 0}px` },
  );
  for (const tile of tiles) {
    watcher.observe(tile);
    tile.addEventListener("click", ({ shiftKey }) => {
      pick(between(tiles, shiftKey ? last : tile, tile), tile.ariaSelected !== "true");
      last = tile;
    });
    tile.addEventListener("dblclick", () => location.assign(tile.dataset.frame ?? ""));
  }
  for (const button of classButtons) {
    button.addEventListener("pointerdown", (event) => event.preventDefault()); // the focus stays on its crop
    button.addEventListener("click", () => give(button.dataset.verdict ?? ""));
  }
  approve.addEventListener("click", approveTheRest);
  undo.addEventListener("click", undoLastSheet);
  document.addEventListener("keydown", (event) => {
    const { key, repeat, altKey } = event;
    const target = event.target as HTMLElement;
    const button = classButtons.find(({ dataset }) => dataset.key === key.replace("Backspace", "Delete"));
    if (event.ctrlKey || event.metaKey) return key === "z" ? undoLastSheet() : undefined;
    if (altKey || tiles.length === 0 || target.matches("button, summary")) return;
    if (button) give(button.dataset.verdict ?? "");
    else if (key === " ") {
      if (!repeat) approveTheRest();
    } else if (key.startsWith("Arrow")) move(key);
    else if (key === "Escape") pick(tiles, false);
    else if (key.toLowerCase() === "x" && tiles.includes(target)) target.click();
    else if (key === "Enter" && tiles.includes(target)) location.assign(target.dataset.frame ?? "");
    else return;
    event.preventDefault();
  });
  const lateCount = sessionStorage.getItem(`${memory}:late`);
  if (lateCount) warn(sheet.dataset.late?.replace("{count}", lateCount));
  sessionStorage.removeItem(`${memory}:late`);
  undo.hidden = !sessionStorage.getItem(`${memory}:last`);
  showVerdicts();
}
