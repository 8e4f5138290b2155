// One fighter: the pasted sheet, how it was understood, and what the GM says about it.

import { offered } from "./api.js";
import { button, counted, fold, problem, tick, warning } from "./controls.js";
import { el, focusOn } from "./dom.js";
import { change, readingOf, retype, settleSheet } from "./draft.js";
import { gearView } from "./gear.js";
import { inputsFor } from "./inputs.js";
import { state } from "./store.js";
import { memberView } from "./teams.js";

const MARKS = {
  inappropriate: "Hits triple against an appropriate cliché, but takes a good description",
  unusable: "No use in this fight",
  without_tools: "Rolls half its dice, rounded up",
};
const ADVANCED_MARKS = { tough: "Each die adds one health", frail: "Each die takes one health", fast: "Rolls for initiative" };
const ALL_OUT = [[undefined, "as the rules say"], ["attacker", "may"], ["never", "never"], ["always", "always"]];
const UNDER_MORE = ["name", "lucky_shots", "questing_dice", "all_out", "wave", "max_health", "health", "zone", "bonus_dice"];

const newId = () => crypto.getRandomValues(new Uint32Array(2)).join("");

export const blankCard = (side) => ({ id: newId(), side, text: "", marks: {}, dice: {}, bonus_dice: {}, first: false, place: null, keys: {} });

export const isWounded = (card) =>
  "health" in card.keys || readingOf(card).cliches.some(({ name, dice, on_sheet }) => (card.dice[name] ?? on_sheet) !== dice);

/** A wound that is written in the sheet's own text, as (3/4), is overridden. */
export function heal(card) {
  if (isWounded(card)) delete card.sits_out;
  const woundedOnSheet = readingOf(card).cliches.filter(({ dice, on_sheet }) => on_sheet < dice);
  card.dice = Object.fromEntries(woundedOnSheet.map(({ name, dice }) => [name, dice]));
  delete card.keys.health;
}

/** What was set under advanced combat stays in sight under classic, so that it can be removed. */
function showsAdvanced({ marks, keys }) {
  const lists = [marks.tough, marks.frail, marks.fast, keys.weapons, keys.items];
  const set = lists.some((list) => list?.length) || ["max_health", "health", "zone"].some((key) => key in keys);
  return set || state.draft.rules.system === "advanced";
}

function clicheView(card, cliche, { problems, without_tools }) {
  const marks = showsAdvanced(card) ? { ...MARKS, ...ADVANCED_MARKS } : MARKS;
  const ticks = Object.entries(marks).map(([mark, title]) => {
    const others = (card.marks[mark] ?? []).filter((name) => name !== cliche.name);
    const set = (on) => change(() => (card.marks[mark] = on ? [...others, cliche.name] : others));
    const onSheet = mark === "without_tools" && without_tools.includes(cliche.name);
    if (onSheet) return tick(offered.labels[mark], true, set, { title: "The sheet says so", disabled: true });
    return tick(offered.labels[mark], card.marks[mark]?.includes(cliche.name), set, { title });
  });
  const dice = inputsFor(card.dice, `${card.id}-dice`, (name) => problems[`dice.${name}`]);
  return el(
    "fieldset",
    { class: "cliche" },
    el("legend", {}, cliche.shown, cliche.state && el("span", { class: "state" }, ` ${cliche.state}`)),
    ticks,
    dice.number("dice left", cliche.name, { placeholder: cliche.on_sheet < cliche.dice ? String(cliche.on_sheet) : "all" }),
  );
}

function moreView(card, { cliches, problems }) {
  const { labels } = offered;
  const keys = inputsFor(card.keys, card.id, (key) => problems[key]);
  const number = (key, placeholder, min = 0) => keys.number(labels[key], key, { placeholder, min });
  const bonus = inputsFor((card.bonus_dice ??= {}), `${card.id}-bonus`, (name) => problems[`bonus_dice.${name}`]);
  const fields = [
    keys.text(labels.name, "name", "from the sheet"),
    number("lucky_shots", "from the sheet"),
    number("questing_dice", "from the sheet"),
    keys.choice(labels.all_out, "all_out", ALL_OUT),
    card.keys.mob && keys.tick(labels.mob, "mob"),
    card.side === 1 && number("wave", "1", 1),
    showsAdvanced(card) && [number("max_health", "from the ticks", 1), number("health", "full"), number("zone", "its own end")],
    cliches.map(({ name }) => bonus.number(`${labels.bonus_dice}: ${name}`, name, { placeholder: "from the sheet" })),
  ];
  const faulty = Object.keys(problems).some((control) => UNDER_MORE.includes(control.split(".")[0]));
  return fold("More: name, Lucky Shots, bonus dice", faulty, el("div", { class: "fields" }, fields));
}

/** A list that could be one character or several says how it was read, and asks which is meant. */
function doubtView(card, doubt) {
  const settle = (bestiary) => () => {
    change(() => (card.bestiary = bestiary));
    focusOn(`${card.id}-sheet`);
  };
  const answers = [button("A fighter on each line", settle(true)), button("Clichés of one character", settle(false))];
  return el("div", { class: "warning" }, el("p", {}, doubt), el("div", { class: "row" }, answers));
}

/** Questing Dice and sidekicks count only if the GM says so. A sidekick is a fighter with a card of its own. */
function extrasView(card, { questing_dice, sidekicks, problems }) {
  const { cards } = state.draft;
  const dice = card.keys.questing_dice ?? questing_dice;
  const quest = `${offered.labels.on_quest}, so ${counted(dice, "Questing Die counts", "Questing Dice count")}`;
  const bringIn = (text) => () => {
    const sidekick = { ...blankCard(card.side), text, keys: "wave" in card.keys ? { wave: card.keys.wave } : {} };
    change(() => cards.splice(cards.indexOf(card) + 1, 0, sidekick));
    focusOn(`${sidekick.id}-sheet`);
  };
  return el(
    "div",
    { class: "row" },
    (dice > 0 || card.keys.on_quest) && inputsFor(card.keys, card.id).tick(quest, "on_quest"),
    problem(problems.on_quest),
    sidekicks.map(({ name, text }) => button(`Bring in the sidekick ${name}`, bringIn(text))),
    (card.sits_out || cards.length > 2) && inputsFor(card, card.id).tick("Sits this fight out", "sits_out"),
  );
}

function sheetView(card, error) {
  const oninput = ({ target, inputType }) => retype(card, target.value, inputType !== "insertFromPaste" && `${card.id}-sheet`);
  const box = el("textarea", {
    value: card.text,
    rows: 2,
    spellcheck: "false",
    placeholder: "Paste a sheet, such as\nGrolfnar: Viking (4), Poet (2)",
    "aria-label": "Character sheet",
    "aria-invalid": Boolean(error),
    "data-key": `${card.id}-sheet`,
    oninput,
    onblur: settleSheet,
  });
  return el("div", { class: "growing", "data-text": card.text }, box);
}

export function cardView(card, actions) {
  const reading = readingOf(card);
  const { problems } = reading;
  return el(
    "article",
    { key: card.id, class: card.sits_out ? "card out" : "card" },
    el("div", { class: "heading" }, el("h3", {}, reading.name ?? "New fighter"), actions),
    sheetView(card, problems.sheet),
    el("div", { role: "status" }, problem(problems.sheet), [...reading.notes, ...reading.warnings].map(warning)),
    reading.doubt && doubtView(card, reading.doubt),
    reading.facts.length > 0 && el("p", { class: "facts" }, reading.facts.join(" · ")),
    reading.cliches.map((cliche) => clicheView(card, cliche, reading)),
    problem(problems.ticks),
    showsAdvanced(card) && gearView(card, problems),
    memberView(card, problems),
    extrasView(card, reading),
    moreView(card, reading),
  );
}
