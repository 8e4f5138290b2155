// Work that the GM asks for by a button, and that takes a while.
import { Question } from "./api.js";
import { note, problem } from "./controls.js";
import { el, redraw } from "./dom.js";
import { reading } from "./draft.js";

/** Its work is dropped, finished or not, once the scenario is another. */
export class Tool {
  #question = new Question();
  #scenario = null;
  #answer = null;

  async run(route, data) {
    this.#scenario = JSON.stringify(reading.scenario);
    const asking = this.#question.ask(route, data);
    redraw();
    this.#answer = await asking;
    redraw();
  }

  view(show) {
    if (this.#scenario !== JSON.stringify(reading.scenario)) {
      this.#question.withdraw();
      this.#answer = null;
    }
    const answer = this.#answer;
    const shown = this.#question.waiting ? note("Working it out…") : answer && (problem(answer.failure) || show(answer));
    return el("div", { role: "status" }, shown);
  }
}
