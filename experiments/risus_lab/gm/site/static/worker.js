// The web worker, in which Python answers the page's requests, one at a time.

import { loadPyodide } from "./pyodide/pyodide.mjs";

const SITE_PACKAGES = "/packages";
const GARBAGE_THRESHOLD = 50_000; // new objects. Most come from imports and last to the end, so a search finds little

/** Tell the page of each byte that is fetched, by Pyodide too. */
function reportFetching() {
  const plainFetch = self.fetch;
  self.fetch = async (...request) => {
    const response = await plainFetch(...request);
    const counter = new WritableStream({ write: (chunk) => postMessage({ fetched: chunk.length }) });
    response.clone().body.pipeTo(counter).catch(() => {}); // whoever reads the response itself will meet the failure
    return response;
  };
}

async function startPython() {
  reportFetching();
  const [pyodide, packages] = await Promise.all([
    loadPyodide({ env: { PYTHONPATH: SITE_PACKAGES } }),
    fetch("packages.zip").then((response) => response.arrayBuffer()),
  ]);
  pyodide.unpackArchive(packages, "zip", { extractDir: SITE_PACKAGES });
  pyodide.pyimport("importlib").invalidate_caches();
  pyodide.pyimport("gc").set_threshold(GARBAGE_THRESHOLD);
  return pyodide.pyimport("risus_lab.gm.site.in_worker").answer;
}

/** A busy worker gets no messages. So a request has a ticket, a blob's address, which the page revokes to withdraw it. */
function isValid(ticket) {
  try {
    const request = new XMLHttpRequest();
    request.open("GET", ticket, false);
    request.send();
    return true;
  } catch {
    return false;
  }
}

function serve(answer) {
  onmessage = ({ data: { route, body, ticket } }) => {
    const result = answer(route, body, () => isValid(ticket));
    const [status, text] = result;
    result.destroy();
    postMessage({ status, text });
  };
  postMessage({ ready: true });
}

startPython().then(serve, (error) => postMessage({ failure: String(error) }));
