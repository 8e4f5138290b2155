// The rule options, as the server lists them, and who opens the fight.

import { offered } from "./api.js";
import { field, fold, link, note, select } from "./controls.js";
import { el } from "./dom.js";
import { change, reading, readingOf } from "./draft.js";
import { inputsFor } from "./inputs.js";
import { state } from "./store.js";

const nameOf = (card) => readingOf(card).name ?? "New fighter";

function ruleView({ key, label, help, kind, usual, choices, placeholder, min }) {
  const { draft } = state;
  const disabled = Boolean(draft.by_the_book) && key in offered.book;
  const inputs = inputsFor(disabled ? offered.book : draft.rules, "rule", () => reading.problems[`rules.${key}`]);
  const common = { title: help, disabled };
  if (kind === "choice") return inputs.choice(label, key, choices, { usual, ...common });
  if (kind === "text") return inputs.text(label, key, placeholder);
  return kind === "tick" ? inputs.tick(label, key, { usual, ...common }) : inputs.number(label, key, { placeholder, min, ...common });
}

function firstView(opening) {
  const goFirst = (id) => change(() => state.draft.cards.forEach((card) => (card.first = card.id === id)));
  const choices = [[undefined, "As the rules say"], ...opening.map((card) => [card.id, nameOf(card)])];
  return field("Who goes first", select(choices, opening.find((card) => card.first)?.id, goFirst));
}

function orderView(opening) {
  const placed = opening.filter((card) => card.place !== null).sort((a, b) => a.place - b.place);
  const free = () => change(() => state.draft.cards.forEach((card) => (card.place = null)));
  return placed.length > 0 && note(`The order of turns is fixed: ${placed.map(nameOf).join(", ")}. `, link("Clear it", free));
}

/** Forget whose turn it was, and all else that a file said about a fight that is under way. */
export function startAfresh(draft) {
  draft.under_way = null;
  for (const card of draft.cards) delete card.keys.now;
}

function underWayView(draft) {
  const isUnderWay = draft.under_way || draft.cards.some((card) => card.keys.now);
  return isUnderWay && note("This fight was saved while it was under way. ", link("Start it afresh", () => change(() => startAfresh(draft))));
}

export function rulesView() {
  const { draft } = state;
  const opening = draft.cards.filter((card) => (card.keys.wave ?? 1) === 1 && !card.sits_out);
  const inputs = inputsFor(draft, "rule", (key) => reading.problems[key]);
  const folded = offered.rules.filter((rule) => !rule.main);
  const changed = folded.filter(({ key }) => key in draft.rules && !(draft.by_the_book && key in offered.book));
  const faulty = reading.problems.aggressor || folded.some(({ key }) => reading.problems[`rules.${key}`]);
  return el(
    "section",
    { id: "rules", class: "panel", "aria-label": "Rules" },
    el("div", { class: "spread" }, el("h2", {}, "Rules"), inputs.tick("By the book: no all-out", "by_the_book")),
    el("div", { class: "fields wide" }, firstView(opening), offered.rules.filter((rule) => rule.main).map(ruleView)),
    orderView(opening),
    underWayView(draft),
    fold(
      ["Variants and limits", changed.length > 0 && ` (changed: ${changed.map((rule) => rule.label).join("; ")})`],
      faulty,
      el(
        "div",
        { class: "fields wide" },
        inputs.choice(offered.labels.aggressor, "aggressor", [[undefined, "Your side"], [1, "The other side"]]),
        folded.map(ruleView),
      ),
    ),
  );
}
