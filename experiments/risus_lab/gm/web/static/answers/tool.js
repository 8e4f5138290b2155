// Work that the GM asks for by a button, and that takes a while.

import { Answer } from "../base/api.js";
import { note, problem, warning } from "../base/controls.js";
import { el, redraw } from "../base/dom.js";
import { scene } from "../prepare/document.js";

/** It remembers one question. An edit neither stops the work nor hides its answer, but marks it as outdated. */
export class Tool {
  #answer;
  #question = null;
  #at = null; // the encounter that it was asked about

  constructor(route) {
    this.#answer = new Answer(route);
  }

  run(question) {
    this.#question = structuredClone(question);
    this.#at = scene().id;
    redraw();
  }

  /** `question` is what would be asked now, and `show` draws an answer. */
  view(question, show) {
    if (this.#at !== scene().id) return el("div", { role: "status" });
    const answer = this.#answer.want(this.#question);
    const isOutdated = JSON.stringify(question) !== JSON.stringify(this.#question);
    return el(
      "div",
      { role: "status", "aria-busy": !this.#answer.isFresh },
      isOutdated && warning("This is for the encounter and the choices as they were when you asked. Ask again for how they are now."),
      this.#answer.isFresh ? problem(answer.failure) || show(answer) : note("Working it out…"),
    );
  }
}
