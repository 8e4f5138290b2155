// Asking Python. It stops work on any question that the page withdraws.

import { send } from "../transport.js";
import { redraw } from "./dom.js";

/** What the server says about itself when the page opens: examples, NPCs, controls and limits. */
export const offered = {};

export async function ask(route, data = {}, signal = undefined) {
  const { ok, answer } = await send(route, JSON.stringify(data), signal);
  if (!ok) throw new Error(answer.error);
  return answer;
}

const everyAnswer = [];

/** An answer that a view shows. It is worked on only while the view is drawn, so work for a hidden one gives way. */
export class Answer {
  value = null; // the latest that has come, or `{ failure }` with the reason that there is none
  asked = null; // what that is the answer to
  #wanted = null; // the question of the last drawing, as text
  #answered = null;
  #isComplete = false;
  #isShown = false;
  #work = null;

  /** `pause` is in milliseconds. `next` is given an answer, and names any route that would improve on it. */
  constructor(route, { pause = 0, next = () => null, onAnswer = () => {} } = {}) {
    Object.assign(this, { route, pause, next, onAnswer });
    everyAnswer.push(this);
  }

  /** Whether `value` is for the question that was last drawn. */
  get isFresh() {
    return this.#wanted !== null && this.#answered === this.#wanted;
  }

  /** Call this from a view. `more` is sent with the question, but a change in it asks nothing anew. */
  want(question, more = {}) {
    const text = JSON.stringify(question);
    this.#isShown = true;
    if (text !== this.#wanted) this.#withdraw();
    this.#wanted = text;
    if (!this.#work && !(this.isFresh && this.#isComplete)) this.#fetch(text, more);
    return this.value;
  }

  #withdraw() {
    this.#work?.abort();
    this.#work = null;
  }

  async #fetch(text, more) {
    const { signal } = (this.#work = new AbortController());
    const asked = JSON.parse(text);
    if (this.pause && this.value) await new Promise((wake) => setTimeout(wake, this.pause));
    for (let route = this.route; route && !signal.aborted; ) {
      const value = await ask(route, { ...asked, ...more }, signal).catch((error) => ({ failure: error.message }));
      if (signal.aborted) return;
      route = this.next(value);
      Object.assign(this, { value, asked });
      this.#answered = text;
      this.#isComplete = !route;
      if (!route) this.#work = null;
      this.onAnswer(value, asked);
      redraw();
    }
  }

  /** Describe the page, and withdraw each question that it no longer asks. */
  static forThose(views) {
    for (const answer of everyAnswer) answer.#isShown = false;
    const page = views();
    for (const answer of everyAnswer) if (!answer.#isShown) answer.#withdraw();
    return page;
  }
}
