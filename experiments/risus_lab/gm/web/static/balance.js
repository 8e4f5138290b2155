// Balancing: the size of one foe at which the fight is as hard as the GM wants.
import { offered } from "./api.js";
import { button, field, fold, select } from "./controls.js";
import { el, redraw } from "./dom.js";
import { change, reading, undo } from "./draft.js";
import { tell } from "./notices.js";
import { state } from "./store.js";
import { Tool } from "./tool.js";

const VARY = [["dice", "Its dice"], ["count", "How many there are"]];
const PLAYERS = [["typical", "Your players"], ["best", "Perfect play"]];

const tool = new Tool();
// `aim` is "win", "falls" or a word of danger. `foe` is a name, once the GM has chosen one.
const wanted = { aim: "win", win: 75, falls: 1, foe: null, vary: "dice", players: "typical" };

const choose = (key) => (choice) => {
  wanted[key] = choice;
  redraw();
};

/** The place of the foe that was chosen. Otherwise it is the strongest to resize, or the most numerous to multiply. */
function foeToChange() {
  const { foes } = reading;
  const strongestFirst = (one, other) => other.dice - one.dice;
  const rankAndFileFirst = (one, other) => other.heads - one.heads || one.dice - other.dice;
  const [usual] = foes.toSorted(wanted.vary === "dice" ? strongestFirst : rankAndFileFirst);
  return foes.indexOf(foes.find(({ name }) => name === wanted.foe) ?? usual);
}

function run() {
  const { aim, vary, players } = wanted;
  const target = offered.dangers.includes(aim) ? { danger: aim } : { [aim]: Number(wanted[aim]) };
  tool.run("balance", { scenario: reading.scenario, draft: state.draft, foe: foeToChange(), vary, players, ...target });
}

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
      el("td", {}, size.result),
      el("td", {}, button("Use", () => use(size, by_the_book), { "aria-label": `Use ${size.text}` })),
    );
  return [el("p", {}, by_the_book && el("strong", {}, "By the book: "), verdict), el("table", {}, el("tbody", {}, sizes.map(row)))];
}

function fieldsView() {
  const words = offered.dangers.map((word) => [word, `A fight that is ${word}`]);
  const aims = [["win", "A chance to win"], ...words, ["falls", "So many characters falling"]];
  const number = (key, limits) =>
    el("input", { type: "number", ...limits, value: String(wanted[key]), oninput: (event) => (wanted[key] = event.target.value) });
  const foes = reading.foes.map(({ name }) => [name, name]);
  return [
    field("Aim at", select(aims, wanted.aim, choose("aim"))),
    wanted.aim === "win" && field("Your side should win, %", number("win", { min: 1, max: 99 })),
    wanted.aim === "falls" && field("About how many fall", number("falls", { min: 0, step: 0.5 })),
    field("Which foe", select(foes, reading.foes[foeToChange()]?.name, choose("foe"))),
    field("By changing", select(VARY, wanted.vary, choose("vary"))),
    field("Balanced for", select(PLAYERS, wanted.players, choose("players"))),
  ];
}

export const balanceView = () =>
  fold(
    "Balance this encounter",
    false,
    el("div", { class: "fields wide" }, fieldsView()),
    button("Balance it", run),
    tool.view(({ answers }) => el("div", { id: "sizes" }, answers.map(sizesView))),
  );
