// Keeps every file of one version of the site. `risus site` puts VERSION and FILES above this line.

const PREFIX = `${registration.scope} `; // several sites may share a host
const CACHE = PREFIX + VERSION;

async function keepAll() {
  const cache = await caches.open(CACHE);
  // The browser's own cache may hold a file of an older version. With the hash, this fails rather than keep one.
  const requests = Object.entries(FILES).map(([path, integrity]) => new Request(path, { cache: "no-cache", integrity }));
  await cache.addAll(requests);
  await skipWaiting();
}

async function dropOlderVersions() {
  const older = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  await Promise.all(older.map((name) => caches.delete(name)));
  await clients.claim();
}

/** On this computer, a port serves one thing today and another tomorrow. With no server at all, the site is offline. */
async function hasMovedOut() {
  const isLoopback = ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname);
  const script = isLoopback && (await fetch("service-worker.js", { cache: "no-store" }).catch(() => null));
  return Boolean(script) && !(script.ok && (await script.text()).includes("`risus site` puts"));
}

async function kept(request) {
  if (request.mode === "navigate" && (await hasMovedOut())) await Promise.all([registration.unregister(), caches.delete(CACHE)]);
  const isThePage = new URL(request.url).pathname === new URL("index.html", registration.scope).pathname;
  const found = await caches.match(isThePage ? "./" : request, { cacheName: CACHE, ignoreSearch: true });
  return found ?? fetch(request);
}

oninstall = (event) => event.waitUntil(keepAll());
onactivate = (event) => event.waitUntil(dropOlderVersions());
onfetch = (event) => event.respondWith(kept(event.request));
