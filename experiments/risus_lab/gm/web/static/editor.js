// The view of the draft: the toolbar, both sides and the rules.

import { offered } from "./api.js";
import { blankCard, cardView, heal, isWounded } from "./card.js";
import { button, link, note, problem } from "./controls.js";
import { el, focusOn } from "./dom.js";
import { change, reading, redo, undo } from "./draft.js";
import { filesView } from "./files.js";
import { rulesView } from "./rules.js";
import { state } from "./store.js";
import { teamingView } from "./teams.js";
import { toolsView } from "./tools.js";

const SIDES = [
  { title: "Your side", usual: "Heroes", add: "Add an ally" },
  { title: "The other side", usual: "Foes", add: "Add a foe" },
];

/** Ctrl-Z and Ctrl-Shift-Z or Ctrl-Y. Inside a box they stay the browser's own. */
export function undoByKeys(event) {
  const key = (event.ctrlKey || event.metaKey) && event.key.toLowerCase();
  if (state.view !== "setup" || event.target.matches("textarea, input:not([type=checkbox])")) return;
  if (key !== "y" && key !== "z") return;
  event.preventDefault(); // or the browser would also take back the last typing in a box
  if (key === "y" || event.shiftKey) redo();
  else undo();
}

function historyView() {
  // They stay focusable at either end of the history, and count each click of a double click.
  const step = (text, onclick, steps) => el("button", { type: "button", onclick, "aria-disabled": !steps.length }, text);
  return el("div", { class: "row" }, step("Undo", undo, state.history.past), step("Redo", redo, state.history.future));
}

function cardActions(card, own) {
  const { cards } = state.draft;
  const above = own[own.indexOf(card) - 1];
  const remove = () => {
    change(() => cards.splice(cards.indexOf(card), 1));
    focusOn(`add-${card.side}`);
  };
  const moveUp = () => {
    change(() => cards.splice(cards.indexOf(above), 0, ...cards.splice(cards.indexOf(card), 1)));
    if (above === own[0]) focusOn(`${card.id}-sheet`);
  };
  return [above && link("Move up", moveUp), own.length > 1 && link("Remove", remove)];
}

function sideView({ title, usual, add }, side) {
  const { cards, sides } = state.draft;
  const own = cards.filter((card) => card.side === side);
  const oninput = (event) => change(() => (sides[side] = event.target.value), `side-${side}`);
  const name = el("input", { type: "text", value: sides[side], placeholder: usual, maxlength: 60, oninput, "aria-label": `Name of ${title.toLowerCase()}` });
  const addCard = () => {
    const card = blankCard(side);
    change(() => cards.push(card));
    focusOn(`${card.id}-sheet`);
  };
  const healAll = () => {
    change(() => own.forEach(heal));
    focusOn(`add-${side}`);
  };
  const full = cards.length >= offered.most_cards;
  return el(
    "section",
    { class: `panel side side-${side}`, "aria-label": title },
    el("div", { class: "spread heading" }, el("h2", {}, title), name),
    problem(reading.problems[`sides.${side}`]),
    teamingView(side),
    own.map((card) => cardView(card, cardActions(card, own))),
    el(
      "div",
      { class: "row" },
      button(add, addCard, { disabled: full, "data-key": `add-${side}` }),
      own.some(isWounded) && button("Heal all wounds", healAll),
    ),
    full && note(`The page holds at most ${offered.most_cards} sheets.`),
  );
}

export const editorView = () =>
  el(
    "div",
    { id: "editor", class: "stack" },
    el("div", { class: "tip" }, note("Paste a sheet or a whole party over these, or ", el("a", { href: "#examples" }, "open an example"), "."), historyView()),
    el("div", { id: "sides", class: "pair" }, SIDES.map(sideView)),
    rulesView(),
    toolsView(),
    filesView(),
  );
