// Working offline, and moving to a new version. Browsers allow both only over HTTPS, or from this computer.

import { tell } from "./base/notices.js";

const keeper = navigator.serviceWorker;
const wasKept = Boolean(keeper?.controller);
let hasEverything = false;

/** Call this once the engine has loaded, so that its files are not fetched twice at the same time. */
export function keepForOffline() {
  hasEverything = true;
  keeper?.register("service-worker.js").catch(() => {}); // the page works without it, while there is a connection
}

// A worker takes over once it has kept every file.
// If that is a new version, it has replaced the old one. A page that is still loading could get parts of both versions, so it starts again.
keeper?.addEventListener("controllerchange", () => {
  if (!wasKept) tell("Ready offline: this browser now has the whole site.");
  else if (hasEverything) tell("A new version is ready. Reload the page to use it: your sheets and your fight are kept.");
  else location.reload();
});
