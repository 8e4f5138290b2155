// Preparing the fight that the sheets make: balancing it, and the foe's tactics card.

import { offered, Question } from "./api.js";
import { button, counted, field, fold, note, problem, select } from "./controls.js";
import { el, redraw } from "./dom.js";
import { change, reading, undo } from "./draft.js";
import { tell } from "./notices.js";
import { state } from "./store.js";
import { cardView } from "./tactics.js";
import { temperamentField } from "./temperament.js";

const wanted = { win: 75, vary: "dice", party: null, level: "perfect", temperament: "" };
const PARTY_SIZES = [1, 2, 3, 4, 5, 6];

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

const tacticsView = (card) => [cardView(card), button("Print the card", () => print())];

function tacticsFields() {
  const parties = [[null, "Your side"], ...PARTY_SIZES.map((size) => [size, counted(size, "unknown character")])];
  const levels = offered.npcs.Difficulty.map((name) => [name, name]);
  return el(
    "div",
    { class: "fields wide" },
    field("Against", select(parties, wanted.party, (choice) => (wanted.party = choice))),
    field("Difficulty", select(levels, wanted.level, (choice) => (wanted.level = choice))),
    temperamentField(wanted.temperament, (choice) => (wanted.temperament = choice)),
  );
}

function writeCard(scenario) {
  const { party, level, temperament } = wanted;
  tactics.run("tactics", { scenario, party, level, temperaments: temperament ? [temperament] : [] });
}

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
      button("Balance it", () => balance.run("balance", { scenario, draft: state.draft, win: Number(wanted.win), vary: wanted.vary })),
      balance.view(balanceView),
    ),
    fold(
      "The foe's tactics card",
      false,
      note("A few if-then lines with which to run the foe by hand."),
      tacticsFields(),
      button("Write the card", () => writeCard(scenario)),
      tactics.view(tacticsView),
    ),
  );
}
