// The chart that an option opens to show: each way that the next exchange can fall.

import { ask } from "../base/api.js";
import { bar, note, problem } from "../base/controls.js";
import { el, redraw } from "../base/dom.js";

// By the scenario object, so that charts are forgotten with the advice or the fight that they belong to.
const charts = new WeakMap();

function rowView({ text, chance, chance_text, then, favours }) {
  return el(
    "tr",
    { class: `side-${favours}` },
    el("th", { scope: "row" }, text, bar(chance)),
    el("td", {}, chance_text),
    el("td", {}, then),
  );
}

function chartView(chart) {
  if (!chart) return note("Working it out…");
  if (chart.failure) return problem(chart.failure);
  const headings = ["Outcome", "Chance", "Then to win"].map((text) => el("th", { scope: "col" }, text));
  return [
    note(chart.title),
    chart.rows.length > 0 && el("table", { class: "outcomes" }, el("thead", {}, el("tr", {}, headings)), el("tbody", {}, chart.rows.map(rowView))),
  ];
}

export function outcomesView(request) {
  const { scenario, ...rest } = request;
  if (!charts.has(scenario)) charts.set(scenario, { known: new Map(), text: JSON.stringify(scenario) });
  const { known, text } = charts.get(scenario);
  const name = JSON.stringify(rest);
  const ontoggle = async ({ target }) => {
    if (!target.open) return;
    known.set(name, await ask("outcomes", request).catch((error) => ({ failure: error.message })));
    redraw();
  };
  return el("details", { key: text + name, ontoggle }, el("summary", {}, "The next exchange"), chartView(known.get(name)));
}
