// Asking the server, and explaining any wait.

import { byId } from "./dom.js";

const SLOW_MS = 1500;
const answered = new Set();
let slow = 0;

export async function ask(route, data = {}) {
  let late = false;
  const timer = setTimeout(() => {
    late = true;
    slow += 1;
    byId("waiting").textContent = answered.has(route)
      ? "Working it out. A large fight takes a while, and so does compiling, once, for a new kind of fight."
      : "Getting ready: compiling, once. The very first answer can take a minute.";
  }, SLOW_MS);
  try {
    const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(data) };
    const response = await fetch(`api/${route}`, request).catch(() => {
      throw new Error("The table is not answering. Start risus serve again, then reload this page.");
    });
    const answer = await response.json().catch(() => ({ error: "Something went wrong: see the risus serve window." }));
    if (!response.ok) throw new Error(answer.error);
    answered.add(route);
    return answer;
  } finally {
    clearTimeout(timer);
    if (late && --slow === 0) byId("waiting").textContent = "";
  }
}
