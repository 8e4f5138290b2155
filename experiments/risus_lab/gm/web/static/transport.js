// How a question reaches Python: over HTTP, to `risus serve`. The static site has its own file of this name.

/** Resolves to whether the request succeeded, and the JSON of its answer. */
export async function send(route, body, signal) {
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body, signal };
  const response = await fetch(`api/${route}`, request).catch(() => {
    throw new Error("The table is not answering. Start risus serve again, then reload this page.");
  });
  const answer = await response.json().catch(() => ({ error: "Something went wrong: see the risus serve window." }));
  return { ok: response.ok, answer };
}
