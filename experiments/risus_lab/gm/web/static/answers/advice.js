// The advice for the open encounter. A slow fight gets a quick estimate, and then the exact answer.

import { Answer } from "../base/api.js";
import { fold, note, panel, warning } from "../base/controls.js";
import { el } from "../base/dom.js";
import { state } from "../base/store.js";
import { reader, reading } from "../prepare/document.js";
import { freshForecast, PAUSE_MS } from "./forecast.js";
import { chancesNote, optionList } from "./options.js";

const ALL_OUT = "Going all-out is a house rule: the two rolls are compared die by die, so one exchange can cost both sides several dice.";

const advice = new Answer("estimate", { pause: PAUSE_MS, next: (given) => (given.provisional || given.aside_follows ? "advice" : null) });

const isStale = () => !reader.isFresh || (Boolean(reading().fight) && !advice.isFresh);

function outlookView({ heading, plan, options, possible }, outlook) {
  const source = { scenario: advice.asked, outlook, hurry: advice.value.provisional };
  return possible && options.length > 0 && [el("h3", {}, heading), note(plan), optionList(`outlook-${outlook}`, options, { source })];
}

const verdictView = (shown) => [
  shown.headline.split("\n").map((line, i) => el("p", { class: i ? "" : "headline" }, line)),
  el("p", { class: "why" }, shown.why),
  note(chancesNote(shown, "your side"), state.document.encounters.length > 1 && " This is for the open encounter, and the party as it stands now."),
  shown.apart.map((line) => note(line)),
  shown.beyond_sheets.map(warning),
];

export function adviceView() {
  const { fight, failures } = reading();
  const shown = fight ? advice.want(fight.scenario) : { failure: failures.fight };
  const assumed = shown?.headline && [...shown.assumptions, shown.all_out && ALL_OUT].filter(Boolean);
  return panel(
    "The best move",
    { id: "advice-panel", "aria-busy": isStale() },
    el("h2", {}, "Perfect play"),
    el("div", { id: "verdict", "aria-live": "polite" }, assumed ? verdictView(shown) : note(shown?.failure ?? "Working it out…")),
    assumed &&
      el(
        "div",
        { id: "advice" },
        shown.outlooks.map(outlookView),
        fold("What this assumes", false, el("ul", {}, assumed.map((line) => el("li", {}, line)))),
      ),
  );
}

/** On a narrow screen the answers are below the sheets, so their gist stays in view. It is never an outdated one. */
export function answerBar() {
  const line = (label, text) => el("span", {}, el("strong", {}, label), text ?? "Working it out…");
  const { failures } = reader.isFresh ? reading() : { failures: {} };
  const forecast = freshForecast();
  const best = isStale() ? null : advice.value;
  return el(
    "a",
    { id: "answer-bar", href: "#answers" },
    line(forecast?.win ? `Your players: ${forecast.win} to win. ` : "Your players. ", failures.forecast ?? forecast?.failure ?? forecast?.headline),
    line("Perfect play. ", failures.fight ?? best?.failure ?? best?.headline.split("\n")[0]),
  );
}
