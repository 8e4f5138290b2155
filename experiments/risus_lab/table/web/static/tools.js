// Preparing the fight that the sheets make: balancing it, and the foe's tactics card.

import { Question } from "./api.js";
import { button, field, fold, note, problem, select } from "./controls.js";
import { el, redraw } from "./dom.js";
import { change, reading, undo } from "./draft.js";
import { tell } from "./notices.js";
import { state } from "./store.js";

const wanted = { win: 75, vary: "dice" };

/** Work that takes a while. It is dropped, finished or not, once the scenario is another. */
class Tool {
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

const [balance, tactics] = [new Tool(), new Tool()];

function use({ text, cards }, byTheBook) {
  const { draft } = state;
  change(() => {
    draft.cards = [...draft.cards.filter((card) => card.side === 0 || card.sits_out), ...cards];
    draft.by_the_book ||= byTheBook;
  });
  tell(`The foe is now ${text}.`, { undo });
}

function sizesView({ by_the_book, verdict, sizes }) {
  const row = (size) =>
    el(
      "tr",
      {},
      el("th", { scope: "row" }, size.text),
      el("td", {}, `${size.win} to win`),
      el("td", {}, button("Use", () => use(size, by_the_book), { "aria-label": `Use ${size.text}` })),
    );
  return [el("p", {}, by_the_book && el("strong", {}, "By the book: "), verdict), el("table", {}, el("tbody", {}, sizes.map(row)))];
}

const balanceView = ({ answers }) => el("div", { id: "sizes" }, answers.map(sizesView));

const tacticsView = ({ text }) => [el("pre", { id: "tactics" }, text), button("Print the card", () => print())];

export function toolsView() {
  const { scenario } = reading;
  const win = el("input", { type: "number", min: 1, max: 99, value: String(wanted.win), oninput: (event) => (wanted.win = event.target.value) });
  const vary = select([["dice", "The foe's dice"], ["count", "How many foes"]], wanted.vary, (choice) => (wanted.vary = choice));
  return el(
    "section",
    { id: "tools", class: "panel", "aria-label": "Prepare the foe", hidden: !scenario },
    el("h2", {}, "Prepare the foe"),
    fold(
      "Balance this encounter",
      false,
      el("div", { class: "fields wide" }, field("Your side should win, %", win), field("By changing", vary)),
      button("Balance it", () => balance.run("balance", { scenario, win: Number(wanted.win), vary: wanted.vary })),
      balance.view(balanceView),
    ),
    fold(
      "The foe's tactics card",
      false,
      note("A few if-then lines with which to run the foe by hand."),
      button("Write the card", () => tactics.run("tactics", scenario)),
      tactics.view(tacticsView),
    ),
  );
}
