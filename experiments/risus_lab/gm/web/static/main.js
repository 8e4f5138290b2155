// Starting the page, and moving between its two views.

import { adviceView, answerBar } from "./advice.js";
import { ask, offered } from "./api.js";
import { button } from "./controls.js";
import { correctionsView } from "./corrections.js";
import { byId, el, mount, redraw } from "./dom.js";
import { currentScenario, reading, readNow } from "./draft.js";
import { editorView, undoByKeys } from "./editor.js";
import { beginFight, resumeFight, table } from "./fight.js";
import { forecastView } from "./forecast.js";
import { openLink } from "./links.js";
import { clearNotice, complain, noticesView, tell, watchCompiling } from "./notices.js";
import { chancesView, standingView } from "./standing.js";
import { keep, state } from "./store.js";
import { focusTurn, storyLine, turnView } from "./turn.js";

const FIRST_EXAMPLE = "catman";

function showView(view) {
  state.view = view;
  keep("view");
  clearNotice();
  redraw();
  scrollTo(0, 0);
  if (view === "fight") focusTurn();
  else byId("show-setup").focus();
}

async function run() {
  const scenario = await currentScenario();
  const party = state.draft.cards.filter((card) => card.side === 0 && !card.sits_out).map((card) => card.id);
  if (!scenario) tell(reading.error, { kind: "error" });
  else if (await beginFight(scenario, party)) showView("fight");
}

async function backToFight() {
  if (!state.fight) await run();
  else if (await resumeFight()) showView("fight");
}

function headerView() {
  const tab = (text, view, act) => button(text, act, { id: `show-${view}`, "aria-current": state.view === view });
  return el(
    "header",
    {},
    el("h1", {}, el("img", { src: "icon.svg", alt: "", width: 28, height: 28 }), "Risus: the GM's table"),
    el("nav", { "aria-label": "Views" }, tab("Sheets and advice", "setup", () => showView("setup")), tab("The fight", "fight", backToFight)),
  );
}

function setupView() {
  const start = button(table.busy ? "Starting…" : "Run this fight", run, { id: "run", class: "primary", disabled: !reading.scenario });
  const answers = el("div", { id: "answers", class: "stack pinned", tabindex: -1 }, forecastView(start), adviceView());
  return el("main", { id: "setup", class: "columns", hidden: state.view !== "setup" }, editorView(), answers, answerBar());
}

function fightView({ view, busy }) {
  const lines = view.log.length ? view.log.map(storyLine("li")).reverse() : el("li", { class: "note" }, "Nothing has happened yet.");
  const story = el(
    "section",
    { class: "panel", "aria-labelledby": "log-title" },
    el("h2", { id: "log-title" }, "The story, latest first"),
    el("ol", { id: "log", tabindex: 0, "aria-labelledby": "log-title" }, lines),
  );
  return el(
    "main",
    { id: "fight", class: "columns", hidden: state.view !== "fight", "aria-busy": busy },
    turnView(() => showView("setup")),
    el("div", { class: "stack" }, chancesView(view), standingView(view), correctionsView(view), story),
  );
}

function pageView() {
  const resuming = state.view === "fight" && !table.view && el("main", { class: "columns", "aria-busy": true }, "Finding your fight…");
  return [headerView(), offered.rules && [setupView(), table.view && fightView(table), resuming], noticesView()];
}

async function followLink(ownDraft) {
  const view = await openLink(ownDraft).catch(complain);
  if (view) showView(view);
}

async function start() {
  mount(pageView);
  Object.assign(offered, await ask("start"));
  const ownDraft = state.draft;
  state.draft ??= structuredClone(offered.examples[FIRST_EXAMPLE]);
  if (!state.fight) state.view = "setup";
  document.onkeydown = undoByKeys;
  redraw();
  watchCompiling();
  readNow();
  if (state.fight && !(await resumeFight())) state.view = "setup";
  redraw();
  if (state.view === "fight") focusTurn();
  window.onhashchange = () => followLink(state.draft);
  await followLink(ownDraft);
}

start().catch(complain);
