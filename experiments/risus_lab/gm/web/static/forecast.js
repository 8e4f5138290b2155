// The forecast panel: how the fight goes for ordinary players, and who falls.
import { Question } from "./api.js";
import { bar, fold, note, tableOf, warning } from "./controls.js";
import { el, redraw } from "./dom.js";

const question = new Question();
let shown = {}; // the forecast, or a `failure`
let stale = true;
let wanted = null; // the scenario last asked about, as text

/** Dim a forecast that may no longer fit the sheets. */
export function outdateForecast() {
  stale = true;
}

export async function foretell(scenario) {
  const text = JSON.stringify(scenario);
  if (text === wanted && !shown.failure) {
    stale = question.waiting;
    return;
  }
  wanted = text;
  question.withdraw();
  const answer = scenario ? await question.ask("forecast", scenario) : { failure: "It needs a sheet on each side." };
  if (!answer) return;
  shown = answer;
  stale = false;
  redraw();
}

export const forecastHeadline = () => shown.headline;

function fallsView(falls) {
  const row = ({ name, share, text }) => el("tr", {}, el("th", { scope: "row" }, name), el("td", {}, bar(share)), el("td", {}, text));
  return el("table", { id: "falls", class: "bars side-1" }, el("caption", {}, "Chance to fall"), el("tbody", {}, falls.map(row)));
}

/** Each bar is solid up to the low end of what the party arrives with, and pale from there to the high end. */
function strengthView({ fights, unit }) {
  const most = Math.max(...fights.map(({ strength }) => strength?.high ?? 0));
  const row = ({ foes, reached, win, strength }, place) => {
    const { low, high } = strength ?? { low: 0, high: 0 };
    const odds = place ? `reached ${reached}, won ${win}` : `won ${win}`;
    return el(
      "tr",
      {},
      el("th", { scope: "row" }, `${place + 1}. ${foes}`, el("div", { class: "note" }, strength ? odds : "never reached")),
      el("td", {}, bar(low / most, (high - low) / most)),
      el("td", {}, strength && (low === high ? `${low}` : `${low} to ${high}`)),
    );
  };
  const title = `The ${unit} that those standing bring to each fight, 8 times in 10`;
  return el("table", { id: "strength", class: "bars" }, el("caption", {}, title), el("tbody", {}, fights.map(row)));
}

function figuresView() {
  if (!shown.headline) return note(shown.failure ?? "Working it out…");
  return [
    el("p", { class: "danger" }, shown.headline),
    shown.remarks.map((line) => note(line)),
    shown.warnings.map(warning),
    shown.falls.length > 1 && fallsView(shown.falls),
    shown.fights.length > 1 && strengthView(shown),
    fold(
      "What is left, and what all-out changes",
      false,
      el("p", {}, shown.cost),
      shown.all_out && [el("p", {}, shown.all_out_gains), tableOf(shown.all_out)],
      shown.basis.map((line) => note(line)),
    ),
  ];
}

export const forecastView = (run) =>
  el(
    "section",
    { id: "forecast-panel", class: "panel", "aria-labelledby": "forecast-title", "aria-busy": stale },
    el("div", { class: "spread" }, el("h2", { id: "forecast-title" }, "Your players: the forecast"), run),
    el("div", { id: "forecast", "aria-live": "polite" }, figuresView()),
  );
