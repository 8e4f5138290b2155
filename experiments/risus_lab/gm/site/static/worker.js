// The web worker, in which Python answers the page's requests, one at a time.

import createPyodideModule from "./pyodide/pyodide.asm.js";
import { loadPyodide } from "./pyodide/pyodide.js";

const SITE_PACKAGES = "/packages";
// There are no plugins, and pydantic's search for them would read the index of the whole standard library.
const ENVIRONMENT = { PYTHONPATH: SITE_PACKAGES, PYDANTIC_DISABLE_PLUGINS: "1" };
const GARBAGE_THRESHOLD = 50_000; // new objects. Most come from imports and last to the end, so a search finds little

const fail = (error) => postMessage({ failure: String(error) });

/** Tell the page of each byte that is fetched, and of any failure. Pyodide itself would only wait for ever. */
function reportFetching() {
  const plainFetch = self.fetch;
  self.fetch = (...request) => {
    const counter = new WritableStream({ write: (chunk) => postMessage({ fetched: chunk.length }) });
    const fetching = plainFetch(...request);
    fetching.then((response) => (response.ok ? response.clone().body.pipeTo(counter) : fail(response.status))).catch(fail);
    return fetching;
  };
}

async function startPython() {
  reportFetching();
  const [pyodide, packages] = await Promise.all([
    loadPyodide({ createPyodideModule, indexURL: new URL("pyodide/", location.href).href, env: ENVIRONMENT }),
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
  // A host's content policy may forbid reading any blob. Work then runs to its end, wanted or not.
  const canReadTickets = isValid(URL.createObjectURL(new Blob()));
  onmessage = ({ data: { route, body, ticket } }) => {
    const result = answer(route, body, () => !canReadTickets || isValid(ticket));
    const [status, text] = result;
    result.destroy();
    postMessage({ status, text });
  };
  postMessage({ ready: true });
}

startPython().then(serve, fail);
