// The forecast: how the adventure goes for ordinary players, and who falls.

import { Answer } from "../base/api.js";
import { bar, fold, note, panel, tableOf, warning } from "../base/controls.js";
import { el } from "../base/dom.js";
import { state } from "../base/store.js";
import { isPlayed, reader, reading } from "../prepare/document.js";

export const PAUSE_MS = 250; // in typing, before long work is begun

const forecast = new Answer("forecast", { pause: PAUSE_MS });

/** The forecast, unless it is not yet for the document as it stands. */
export const freshForecast = () => (reader.isFresh && reading().forecast && forecast.isFresh ? forecast.value : null);

export const encounterForecast = ({ id }) => freshForecast()?.encounters?.[id];

function fallsView(falls) {
  const row = ({ name, share, text }) => el("tr", {}, el("th", { scope: "row" }, name), el("td", {}, bar(share)), el("td", {}, text));
  return el("table", { id: "falls", class: "bars side-1" }, el("caption", {}, "Chance to fall"), el("tbody", {}, falls.map(row)));
}

const figuresView = (shown) => [
  el("p", { class: "danger" }, shown.headline),
  note(shown.worst),
  shown.warnings.map(warning),
  fold(
    "Who falls, the plan, and what is left",
    false,
    shown.falls.length > 1 && fallsView(shown.falls),
    [...shown.remarks, shown.cost].map((line) => el("p", {}, line)),
    shown.all_out && [el("p", {}, shown.all_out_gains), tableOf(shown.all_out)],
    shown.basis.map((line) => note(line)),
  ),
];

export function forecastView() {
  const { forecast: question, failures } = reading();
  const shown = question ? forecast.want(question) : { failure: failures.forecast };
  const isStale = !reader.isFresh || (Boolean(question) && !forecast.isFresh);
  return panel(
    "The forecast",
    { id: "forecast-panel", "aria-busy": isStale },
    el("div", { class: "spread" }, el("h2", {}, "Your players"), shown?.win && el("p", { class: "chance" }, el("strong", {}, shown.win), " to win")),
    question && state.document.encounters.every(isPlayed) && note("All has been played. This is for playing it again, with the party as it stands."),
    el("div", { id: "forecast", "aria-live": "polite" }, shown?.headline ? figuresView(shown) : note(shown?.failure ?? "Working it out…")),
  );
}
