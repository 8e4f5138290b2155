// The advice panel. A slow fight gets a quick estimate, and then the exact answer.

import { Question } from "./api.js";
import { fold, note, warning } from "./controls.js";
import { el, redraw } from "./dom.js";
import { forecastHeadline } from "./forecast.js";
import { chancesNote, optionList } from "./options.js";

const ALL_OUT = "Going all-out is a house rule: the two rolls are compared die by die, so one exchange can cost both sides several dice.";

const question = new Question();
let shown = {}; // the advice with its `scenario`, or a `failure`
let stale = true;
let wanted = null; // the scenario last asked about, as text

/** Dim advice that may no longer fit the sheets. */
export function outdateAdvice() {
  stale = true;
}

function show(answer) {
  shown = answer;
  stale = false;
  redraw();
}

export async function advise(scenario, failure) {
  const text = scenario && JSON.stringify(scenario);
  if (text && text === wanted && (question.waiting || !shown.failure)) {
    stale = JSON.stringify(shown.scenario) !== text;
    return;
  }
  wanted = text;
  question.withdraw();
  if (!scenario) return show({ failure });
  for (const route of ["estimate", "advice"]) {
    const answer = await question.ask(route, scenario);
    if (answer) show({ ...answer, scenario });
    if (!answer?.provisional && !answer?.aside_follows) return;
  }
}

function outlookView({ heading, plan, options, possible }, outlook) {
  const source = { scenario: shown.scenario, outlook, hurry: shown.provisional };
  return possible && options.length > 0 && [el("h3", {}, heading), note(plan), optionList(`outlook-${outlook}`, options, source)];
}

function verdictView() {
  if (!shown.headline) return shown.failure ? warning(shown.failure) : note("Working it out…");
  return [
    shown.headline.split("\n").map((line, i) => el("p", { class: !i && "headline" }, line)),
    el("p", { class: "why" }, shown.why),
    note(chancesNote(shown, "your side")),
    shown.all_out && note(ALL_OUT),
    shown.apart.map((line) => note(line)),
    shown.beyond_sheets.map(warning),
  ];
}

export const adviceView = () =>
  el(
    "section",
    { id: "advice-panel", class: "panel", "aria-labelledby": "advice-title", "aria-busy": stale },
    el("h2", { id: "advice-title" }, "Perfect play: the best move"),
    el("div", { id: "verdict", "aria-live": "polite" }, verdictView()),
    el(
      "div",
      { id: "advice" },
      shown.headline && [
        shown.outlooks.map(outlookView),
        fold("What this assumes", false, el("ul", {}, shown.assumptions.map((line) => el("li", {}, line)))),
      ],
    ),
  );

/** On a narrow screen the answers are below the sheets, so their first lines stay in view and lead to them. */
export function answerBar() {
  const line = (label, text) => el("span", {}, el("strong", {}, label), text);
  const lines = shown.headline && [
    forecastHeadline() && line("Your players. ", forecastHeadline()),
    line("Perfect play. ", shown.headline.split("\n")[0]),
  ];
  return el("a", { id: "answer-bar", href: "#answers", class: stale && "stale" }, lines || el("span", {}, shown.failure ?? "Working it out…"));
}
