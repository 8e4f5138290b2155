// Asking Python. It stops work on any question that the page withdraws.

import { send } from "./transport.js";

/** What the server says about itself when the page opens: examples, NPCs, controls and limits. */
export const offered = {};

export async function ask(route, data = {}, signal = undefined) {
  const { ok, answer } = await send(route, JSON.stringify(data), signal);
  if (!ok) throw new Error(answer.error);
  return answer;
}

/** A question of which only the latest asking matters. */
export class Question {
  #controller = null;

  get waiting() {
    return this.#controller !== null;
  }

  withdraw() {
    this.#controller?.abort();
    this.#controller = null;
  }

  /** The answer, or `{ failure }` with the reason that there is none, or null if it was withdrawn. */
  async ask(route, data) {
    this.withdraw();
    const controller = (this.#controller = new AbortController());
    const answer = await ask(route, data, controller.signal).catch((error) => ({ failure: error.message }));
    if (controller.signal.aborted) return null;
    this.#controller = null;
    return answer;
  }
}
