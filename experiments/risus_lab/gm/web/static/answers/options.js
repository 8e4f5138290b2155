// A list of options with their odds. A long one starts short and can be searched.

import { badge, bar, button, counted, fold, link, note } from "../base/controls.js";
import { el, focusOn, setting } from "../base/dom.js";
import { outcomesView } from "./outcomes.js";

const FEW = 6;
const MOST = 100;
const searches = {}; // by the list's name, what is typed in its search box, once it shows all

/** Its height is the same with odds as without, so that nothing moves under the pointer when they come. */
function optionView(option, { source, choose, unrated = "not rated" }) {
  const { odds } = option;
  const details = [
    option.rank && badge(option.rank),
    odds?.draw_text && ` both fall ${odds.draw_text} ·`,
    odds?.interval && ` score ${odds.interval} ·`,
    odds && ` ${counted(odds.exchanges, "exchange")}`,
  ];
  const parts = [
    el("span", { class: "label" }, option.label, option.inappropriate && el("small", {}, " (needs a good description)")),
    el("span", { class: "figure" }, odds ? odds.win_text : unrated),
    bar(odds?.win ?? 0, odds?.draw ?? 0),
    option.effect && el("span", { class: "effect" }, option.effect),
    el("span", { class: "note details" }, details),
  ];
  return el(
    "li",
    { key: JSON.stringify(option.key), class: option.rank ? "option best" : "option" },
    choose ? button(parts, () => choose(option), { class: "move" }) : el("div", { class: "move" }, parts),
    outcomesView({ ...source, option: option.key }),
  );
}

/** In `how`, `source` tells the server where the options come from. With `choose`, each is a button. */
export function optionList(name, every, how) {
  const isFoldedAway = (option, place) => place > 0 && option.key.action === "drop_out";
  const options = every.filter((option, place) => !isFoldedAway(option, place));
  const dropOuts = every.filter(isFoldedAway).map((option) => optionView(option, how));
  const typed = searches[name];
  const search = setting(searches, name);
  const long = options.length > FEW + 2;
  const searching = long && typed !== undefined;
  const words = searching ? typed.toLowerCase().split(/\s+/) : [];
  const found = options.filter((option) => words.every((word) => option.label.toLowerCase().includes(word)));
  const listed = found.slice(0, long && !searching ? FEW : MOST);
  const box = el("input", {
    type: "search",
    value: typed,
    placeholder: "Find an option, such as: pumping 2",
    "aria-label": "Find an option",
    "data-key": `find-${name}`,
    oninput: (event) => search(event.target.value),
  });
  return el(
    "div",
    {},
    searching && box,
    el("ul", { class: "options" }, listed.map((option) => optionView(option, how))),
    long && !searching && link(`Show all ${options.length} options`, () => (search(""), focusOn(`find-${name}`))),
    dropOuts.length > 0 && fold("Have a member drop out", false, el("ul", { class: "options" }, dropOuts)),
    !found.length && note("No option has those words."),
    searching && found.length > MOST && note(`${found.length - MOST} more: type to narrow them down.`),
    options.some((option) => option.odds?.draw_text) && note("The ranking counts both falling as half a win."),
  );
}

export function basis({ exact, provisional }) {
  if (exact) return badge("Exact", "exact");
  return badge(provisional ? "Estimated: still solving" : "Estimated: too large to solve", "estimated");
}

/** Only exact odds are those of best play. */
export const chancesNote = (answer, who) => [
  basis(answer),
  ` Chances to win for ${who}${answer.exact ? ", if both sides play their best" : ""}.`,
];
