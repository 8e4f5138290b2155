// Balancing: the size of one foe at which the open encounter is as hard as the GM wants.

import { offered } from "../base/api.js";
import { button, field, fields, fold, select } from "../base/controls.js";
import { el, setting } from "../base/dom.js";
import { tell } from "../base/notices.js";
import { state } from "../base/store.js";
import { atScene, calledOf, change, scene, undo } from "../prepare/document.js";
import { Tool } from "./tool.js";

const VARY = [["dice", "Its dice"], ["count", "How many there are"]];
const PLAYERS = [["typical", "Your players"], ["best", "Perfect play"]];

const tool = new Tool("balance");
// `aim` is "win", "falls" or a word of danger. `foe` is an id, once the GM has chosen one.
const wanted = { aim: "win", win: "75", falls: "1", foe: null, vary: "dice", players: "typical" };

const foes = () => scene().foes.filter((member) => !member.sits_out);

/** The foe that was chosen. Otherwise it is the strongest to resize, or the most numerous to multiply. */
function foeToChange() {
  const dice = (member) => Math.max(...member.cliches.map((chip) => chip.dice));
  const strongestFirst = (one, other) => dice(other) - dice(one);
  const rankAndFileFirst = (one, other) => other.count - one.count || dice(one) - dice(other);
  const [usual] = foes().toSorted(wanted.vary === "dice" ? strongestFirst : rankAndFileFirst);
  return (foes().find(({ id }) => id === wanted.foe) ?? usual)?.id;
}

function question() {
  const { aim, vary, players } = wanted;
  const target = offered.dangers.includes(aim) ? { danger: aim } : { [aim]: Number(wanted[aim]) };
  return { ...atScene(), foe: foeToChange(), vary, players, ...target };
}

function use(size, byTheBook) {
  const encounter = scene();
  change(() => {
    for (const member of encounter.foes.filter(({ id }) => id in size.foes)) {
      const { count, dice } = size.foes[member.id];
      for (const chip of member.cliches) Object.assign(chip, { dice: dice[chip.id] ?? chip.dice, lost: 0 });
      delete member.keys.health;
      member.count = count;
    }
    encounter.foes = encounter.foes.filter(({ count }) => count !== 0);
    state.document.by_the_book ||= byTheBook;
  });
  tell(`The foe is now ${size.text}.${byTheBook ? " Nobody may go all-out." : ""}`, { undo });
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
  return [el("p", {}, by_the_book && el("strong", {}, "Without all-out: "), verdict), el("table", {}, el("tbody", {}, sizes.map(row)))];
}

function fieldsView() {
  const words = offered.dangers.map((word) => [word, `A fight that is ${word}`]);
  const aims = [["win", "A chance to win"], ...words, ["falls", "So many characters falling"]];
  const choice = (label, key, choices, current = wanted[key]) => field(label, select(choices, current, setting(wanted, key)));
  const number = (label, key) =>
    field(label, el("input", { inputmode: "decimal", value: wanted[key], oninput: ({ target }) => setting(wanted, key)(target.value) }));
  return fields(
    choice("Aim at", "aim", aims),
    wanted.aim === "win" && number("Your side should win, %", "win"),
    wanted.aim === "falls" && number("About how many fall", "falls"),
    choice("Which foe", "foe", foes().map((member) => [member.id, calledOf(member)]), foeToChange()),
    choice("By changing", "vary", VARY),
    choice("Balanced for", "players", PLAYERS),
  );
}

export const balanceView = () =>
  fold(
    "Balance this encounter",
    false,
    fieldsView(),
    button("Balance it", () => tool.run(question())),
    tool.view(question(), ({ answers }) => el("div", { id: "sizes" }, answers.map(sizesView))),
  );
