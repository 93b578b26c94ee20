import type { Config } from "../types";

/** Has the browser keep a page to show if the editor is reloaded without a connection. */
export function prepareForOffline({ pages }: Config): void {
  if (!("serviceWorker" in navigator)) return; // it needs HTTPS, or the server's own machine
  const scope = `${pages}${location.pathname.slice(pages.length).split("/")[0]}/`;
  // Without it the browser shows its own error page, and the outbox is just as safe.
  navigator.serviceWorker.register(`${pages}offline.js`, { scope }).catch(() => {});
}
