// A list of options with their odds, best first. A long one starts short and can be searched.

import { bar, button, el, fill, note } from "./dom.js";

const FEW = 6;
const MOST = 100;

function row(option, best, choose) {
  const { odds } = option;
  const details = [
    option.inappropriate && "inappropriate: needs a good description",
    odds?.draw_text && `both fall ${odds.draw_text}`,
    odds?.interval && `95% range of score ${odds.interval}`,
    odds && `${odds.exchanges} ${odds.exchanges === 1 ? "exchange" : "exchanges"} to go`,
  ];
  const parts = [
    el("span", { className: "label" }, option.label, best && [" ", el("span", { className: "badge" }, "best")]),
    el("span", { className: "figure" }, odds ? odds.win_text : "not rated"),
    odds && bar(odds.win, odds.draw),
    el("span", { className: "note" }, details.filter(Boolean).join(" · ")),
  ];
  const className = best ? "option best" : "option";
  return el("li", {}, choose ? button(parts, () => choose(option), { className }) : el("div", { className }, parts));
}

/** With `choose`, each option is a button. */
export function optionList(options, choose) {
  const [list, footer] = [el("ul", { className: "options" }), el("div")];
  const show = (some) => fill(list, some.map((option) => row(option, options.length > 1 && option === options[0], choose)));

  function search(text) {
    const words = text.toLowerCase().split(/\s+/);
    const found = options.filter((option) => words.every((word) => option.label.toLowerCase().includes(word)));
    show(found.slice(0, MOST));
    const left = found.length - MOST;
    fill(footer, !found.length && note("No option has those words."), left > 0 && note(`${left} more: type to narrow them down.`));
  }

  function expand() {
    const box = el("input", { type: "search", label: "Find an option", placeholder: "Find an option, such as: pumping 2" });
    box.oninput = () => search(box.value);
    list.before(box);
    search("");
    box.focus();
  }

  const long = options.length > FEW + 2;
  show(long ? options.slice(0, FEW) : options);
  fill(footer, long && button(`Show all ${options.length} options`, expand, { className: "quiet" }));
  const draws = options.some((option) => option.odds?.draw_text);
  return el("div", {}, list, footer, draws && note("The ranking counts both falling as half a win."));
}

export function basis(exact) {
  return exact
    ? el("span", { className: "badge exact" }, "Exact")
    : el("span", { className: "badge estimated" }, "Estimated: too large to solve");
}

/** An estimate follows a search, so only exact odds are those of best play. */
export const chancesNote = (exact, who) => [basis(exact), ` Chances to win for ${who}${exact ? ", if both sides play their best" : ""}.`];
