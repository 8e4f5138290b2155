// The view in which an adventure is prepared: the party, the encounters, and the answers beside them.

import { adviceView, answerBar } from "../answers/advice.js";
import { balanceView } from "../answers/balance.js";
import { forecastView } from "../answers/forecast.js";
import { tacticsView } from "../answers/tactics.js";
import { link, panel } from "../base/controls.js";
import { el, focusOn } from "../base/dom.js";
import { state } from "../base/store.js";
import { amendments, atScene, change, joined, reader, redo, scene, undo, wholeParty } from "./document.js";
import { encounterView } from "./encounter.js";
import { encountersView } from "./encounters.js";
import { filesView } from "./files.js";
import { heal, isWounded } from "./member.js";
import { rosterView } from "./roster.js";
import { rulesView } from "./rules.js";

/** Ctrl-Z and Ctrl-Shift-Z or Ctrl-Y. In text that is not imported yet, they stay the browser's own. */
export function undoByKeys(event) {
  const key = (event.ctrlKey || event.metaKey) && event.key.toLowerCase();
  if (state.view !== "setup" || (event.target.matches("textarea") && event.target.value)) return;
  if (key !== "y" && key !== "z") return;
  event.preventDefault(); // or the browser would also take back the last typing in a box
  if (key === "y" || event.shiftKey) redo();
  else undo();
}

export function historyView() {
  // They stay focusable at either end of the history, and count each click of a double click.
  const step = (text, onclick, steps) => el("button", { type: "button", onclick, "aria-disabled": !steps.length }, text);
  return el("div", { id: "history", class: "row" }, step("Undo", undo, state.history.past), step("Redo", redo, state.history.future));
}

function partyView() {
  const healAll = () => {
    change(() => wholeParty().forEach(heal));
    focusOn("paste party");
  };
  const heading = el("div", { class: "spread" }, el("h2", {}, "Your side"), wholeParty().some(isWounded) && link("Heal all wounds", healAll));
  return panel("Your side", { class: "panel side side-0" }, heading, rosterView("party", joined()));
}

export function setupView() {
  reader.want(atScene());
  const answers = [forecastView(), adviceView()]; // first, since the views of the encounters show parts of them
  const tools = scene().foes.length > 0 && panel("Prepare the foe", { id: "tools" }, balanceView(), tacticsView());
  return el(
    "main",
    { key: "setup", id: "setup", "aria-busy": !reader.isFresh || amendments > 0 },
    el("div", { id: "who", class: "stack" }, partyView(), encountersView()),
    el("div", { id: "what", class: "stack" }, encounterView(), tools),
    el("div", { id: "answers", class: "stack pinned", tabindex: -1 }, answers),
    el("div", { id: "settings", class: "stack" }, rulesView(), filesView()),
    answerBar(),
  );
}
