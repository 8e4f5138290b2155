// How a question reaches Python on the static site: through a queue, to a web worker.

import { tell } from "./base/notices.js";
import { keepForOffline } from "./offline.js";
import site from "./site.js";

const OK = 200;
const WITHDRAWN = 499;

const worker = new Worker("worker.js", { type: "module" });
let fetched = 0; // bytes of the engine
let ready = false;
let failure = null; // why the engine cannot answer
let queue = []; // the requests that wait, the most urgent first
let running = null;

/** Resolves to whether the request succeeded, and the JSON of its answer. */
export async function send(route, body, signal) {
  if (route === "start") return { ok: true, answer: structuredClone(site.start) };
  if (route === "status") return { ok: true, answer: { compiling: progress() } };
  return new Promise((resolve) => {
    const request = { route, body, signal, resolve, lane: site.lanes[route] };
    if (signal?.aborted) return withdraw(request);
    signal?.addEventListener("abort", () => withdraw(request));
    enqueue(request);
    if (running && request.lane < running.lane) interrupt();
    queueMicrotask(runNext); // so that all the questions of one drawing are in the queue before one is chosen
  });
}

function progress() {
  if (ready || failure) return null;
  if (fetched >= site.engine_bytes) return "Starting the engine. You can edit the sheets meanwhile.";
  return `Loading the engine: ${Math.floor((100 * fetched) / site.engine_bytes)}%. You can edit the sheets meanwhile.`;
}

/** The first advice goes ahead of the forecast, which would hold it up by about half a second for a duel. */
function enqueue(request) {
  if (request.route === "estimate") queue.unshift(request);
  else queue.push(request);
  queue.sort((one, other) => one.lane - other.lane);
}

const refuse = (request, error) => request.resolve({ ok: false, answer: { error } });

/** Python stops soon after this. Unless the request was withdrawn, it is begun again after the more urgent ones. */
const interrupt = () => URL.revokeObjectURL(running.ticket);

function withdraw(request) {
  queue = queue.filter((other) => other !== request);
  if (request === running) interrupt();
  refuse(request, "The request was withdrawn.");
}

function runNext() {
  if (failure) for (const request of queue.splice(0)) refuse(request, failure);
  if (!ready || running || !queue.length) return;
  running = queue.shift();
  running.ticket = URL.createObjectURL(new Blob());
  worker.postMessage({ route: running.route, body: running.body, ticket: running.ticket });
}

function finish(status, answer) {
  const request = running;
  URL.revokeObjectURL(request.ticket);
  running = null;
  if (status !== WITHDRAWN) request.resolve({ ok: status === OK, answer });
  else if (!request.signal?.aborted) enqueue(request);
}

function failToLoad(cause) {
  console.error(cause);
  failure = "The engine could not be loaded. Check the connection, or try a newer browser.";
  tell(failure, { kind: "error", retry: () => location.reload() });
}

worker.onmessage = ({ data }) => {
  if (data.fetched) fetched += data.fetched;
  if (data.failure) failToLoad(data.failure);
  if (data.status) finish(data.status, JSON.parse(data.text));
  if (data.ready) {
    ready = true;
    keepForOffline();
  }
  runNext();
};

// Python's own exceptions come back as answers. So this is a crash, such as for want of memory, and nothing more can run.
worker.onerror = (event) => {
  if (!ready) failToLoad(event.message);
  else failure = "The engine has stopped. Reload this page: your sheets and your fight are kept.";
  if (running) finish(null, { error: failure });
  runNext();
};
