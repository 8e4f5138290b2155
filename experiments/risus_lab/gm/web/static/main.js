// Starting the page, and moving between its two views.

import { Answer, ask, offered } from "./base/api.js";
import { button } from "./base/controls.js";
import { el, mount, redraw } from "./base/dom.js";
import { complain, noticesView, watchCompiling } from "./base/notices.js";
import { keepHere, state } from "./base/store.js";
import { fightView } from "./fight/standing.js";
import { focusTurn, resumeFight, showView } from "./fight/table.js";
import { upToDate } from "./prepare/document.js";
import { save } from "./prepare/files.js";
import { openLink } from "./prepare/links.js";
import { runFight } from "./prepare/running.js";
import { historyView, setupView, undoByKeys } from "./prepare/setup.js";

const FIRST_EXAMPLE = "catman";

let isReady = false;

async function toTheFight() {
  if (!state.fight) await runFight();
  else if (await resumeFight()) showView("fight");
}

function headerView() {
  const tab = (text, view, act) => button(text, act, { id: `show-${view}`, "aria-current": state.view === view, disabled: !isReady });
  return el(
    "header",
    {},
    el("h1", {}, el("img", { src: "icon.svg", alt: "", width: 24, height: 24 }), el("span", {}, "Risus: the GM's table")),
    el("nav", { "aria-label": "Views" }, tab("Prepare", "setup", () => showView("setup")), tab("The fight", "fight", () => toTheFight().catch(complain))),
    isReady && state.view === "setup" && historyView(),
  );
}

function mainView() {
  if (!isReady) return el("main", { "aria-busy": true }, "Opening your table…");
  return state.view === "fight" ? fightView() : setupView();
}

/** A new page opens on an example, whose fighters give way to the first sheets that are pasted. */
function firstDocument() {
  const example = structuredClone(offered.examples[FIRST_EXAMPLE]);
  for (const member of [...example.party, ...example.encounters[0].foes]) member.stand_in = true;
  return example;
}

async function start() {
  mount(() => Answer.forThose(() => [headerView(), mainView(), noticesView(save)]));
  Object.assign(offered, await ask("start"));
  watchCompiling();
  const own = state.document && (await upToDate(state.document));
  state.document = own ?? firstDocument();
  if (own) keepHere("document");
  if (!state.fight) state.view = "setup";
  document.onkeydown = undoByKeys;
  isReady = true;
  redraw();
  if (state.fight && !(await resumeFight())) state.view = "setup";
  redraw();
  if (state.view === "fight") focusTurn();
  window.onhashchange = () => openLink(state.document).catch(complain);
  await openLink(own);
}

start().catch(complain);
