/** What every page has. */
import htmx from "htmx.org";
import { mountApiDocs } from "./api-docs";
import { mountBehaviours } from "./behaviours";
import { mountBulk } from "./bulk";
import { listenToFarm } from "./live";
import { mountUpload } from "./upload";

Object.assign(htmx.config, { allowEval: false, includeIndicatorStyles: false, historyEnabled: false });
document.addEventListener("htmx:beforeSwap", (event) => {
  // A refetch that ended on the log-in page must not empty the part that it was meant to fill.
  const { detail } = event as CustomEvent<{ xhr: XMLHttpRequest; shouldSwap: boolean }>;
  if (new URL(detail.xhr.responseURL).pathname === "/login/") detail.shouldSwap = false;
});

mountBehaviours();
const { live } = document.body.dataset;
if (live) listenToFarm(live);
const upload = document.querySelector<HTMLFormElement>("form#upload");
if (upload) mountUpload(upload);
const bulk = document.querySelector<HTMLFormElement>("form#bulk");
if (bulk) mountBulk(bulk);
const apiDocs = document.getElementById("api-docs");
if (apiDocs) mountApiDocs(apiDocs);
