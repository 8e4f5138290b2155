// Starting the page, and moving between its two views.

import { ask } from "./api.js";
import { byId } from "./dom.js";
import { currentScenario, replaceDraft } from "./editor.js";
import { beginFight, focusTurn, resumeFight, startFight } from "./fight.js";
import { startFiles } from "./files.js";
import { complain } from "./notices.js";
import { remember, state } from "./store.js";

const FIRST_EXAMPLE = "catman";

function showView(shown) {
  state.view = shown;
  remember();
  for (const view of ["setup", "fight"]) {
    byId(view).hidden = view !== shown;
    byId(`show-${view}`).ariaCurrent = String(view === shown);
  }
  if (shown === "fight") focusTurn();
}

async function run() {
  const scenario = await currentScenario();
  if (!scenario) complain(new Error("Finish the sheets first."));
  else if (await beginFight(scenario)) showView("fight");
}

async function backToFight() {
  if (!state.fight) await run();
  else if (await resumeFight()) showView("fight");
}

async function start() {
  const { examples, npcs } = await ask("start");
  startFiles(examples);
  startFight(npcs);
  byId("run").onclick = run;
  byId("show-setup").onclick = () => showView("setup");
  byId("show-fight").onclick = backToFight;
  replaceDraft(state.draft ?? structuredClone(examples[FIRST_EXAMPLE]));
  const fighting = state.fight && state.view === "fight";
  if (!fighting) showView("setup");
  const resumed = state.fight && (await resumeFight());
  if (fighting) showView(resumed ? "fight" : "setup");
}

start().catch(complain);
