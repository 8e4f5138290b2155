// The advice panel.

import { ask } from "./api.js";
import { byId, el, fill, fold, note } from "./dom.js";
import { chancesNote, optionList } from "./options.js";

let wanted = null;
let asking = false;

function show(advice) {
  settle();
  fill(
    byId("verdict"),
    advice.headline.split("\n").map((line, i) => el("p", { className: i ? "" : "headline" }, line)),
    note(chancesNote(advice.exact, "your side")),
    advice.warnings.map((warning) => el("p", { className: "warning" }, warning)),
  );
  fill(
    byId("advice"),
    advice.outlooks
      .filter((outlook) => outlook.options.length)
      .map(({ title, prompt, options }) => [el("h3", {}, title ? `${title}. ${prompt}` : prompt), optionList(options)]),
    fold("assumed", "What this assumes", el("ul", {}, advice.assumptions.map((line) => el("li", {}, line)))),
  );
}

function settle(problem) {
  byId("advice-panel").ariaBusy = "false";
  if (!problem) return;
  fill(byId("verdict"), el("p", { className: "warning" }, problem));
  fill(byId("advice"));
}

/** Dim advice that no longer fits the sheets, and ignore any that is on its way. */
export function outdate() {
  wanted = null;
  byId("advice-panel").ariaBusy = "true";
}

/** One request at a time: whatever is typed meanwhile costs only one more. */
export async function advise(scenario, problem) {
  wanted = scenario;
  if (!scenario) settle(problem);
  if (asking) return;
  asking = true;
  while (wanted) {
    const asked = wanted;
    const answer = await ask("advice", asked).catch((error) => error);
    if (asked !== wanted) continue;
    wanted = null;
    if (answer instanceof Error) settle(answer.message);
    else show(answer);
  }
  asking = false;
}
