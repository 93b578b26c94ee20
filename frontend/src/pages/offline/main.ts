/** A service worker with one job: when the editor cannot be loaded, to say that no work is lost. */

interface Waiting extends Event {
  waitUntil(work: Promise<unknown>): void;
  addRoutes?(route: object): Promise<void>;
}

interface Fetching extends Event {
  request: Request;
  respondWith(response: Promise<Response>): void;
}

/** Set by the few lines that load this. */
declare const kept: { page: string; style: string };
declare function skipWaiting(): Promise<void>;

const CACHE = "sowsight-offline";
const SERVER_DOWN = [502, 503, 504]; // as a proxy in front of it says

addEventListener("install", (event) => {
  const install = event as Waiting;
  // Clicks, saves and pictures need not wait for a worker to wake.
  void install.addRoutes?.({ condition: { requestMode: "cors" }, source: "network" });
  install.waitUntil(caches.open(CACHE).then((cache) => cache.addAll([kept.page, kept.style])));
  void skipWaiting();
});

addEventListener("fetch", (event) => {
  const fetching = event as Fetching;
  const { request } = fetching;
  if (request.method !== "GET") return;
  if (request.mode === "navigate") fetching.respondWith(fetchOr(request, kept.page));
  else if (new URL(request.url).pathname === kept.style) fetching.respondWith(fetchOr(request, kept.style));
});

async function fetchOr(request: Request, standIn: string): Promise<Response> {
  const response = await fetch(request).catch(() => Response.error());
  if (response.type !== "error" && !SERVER_DOWN.includes(response.status)) return response;
  return (await caches.match(standIn, { cacheName: CACHE, ignoreVary: true })) ?? response;
}

export {};
