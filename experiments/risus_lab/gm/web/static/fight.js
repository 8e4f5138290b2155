// Running a fight. Its record changes only when the server has accepted the change.

import { ask, Question } from "./api.js";
import { newSeed } from "./dice.js";
import { redraw } from "./dom.js";
import { clearNotice, complain } from "./notices.js";
import { keep, keepHere, state } from "./store.js";

/** `view` is the server's account of the fight, and `turn` counts the times that it has moved on or back. */
export const table = { view: null, turn: 0, busy: false };

const solving = new Question();

const VERSION = 2; // of a fight's record. One of version 1 does not say so

/** The part of the record that the server needs to replay the fight. */
export const played = ({ version = 1, scenario, events } = state.fight) => ({ version, scenario, events, hurry: true });

/** While the odds are a quick estimate, wait for the exact ones. */
async function awaitExact() {
  if (!table.view.provisional) return solving.withdraw();
  if (solving.waiting) return;
  const answer = await solving.ask("solve", table.view.scenario);
  if (answer && !answer.failure) await send({ command: "show" });
}

/** Whether the server accepted. `request` is what to do next in `fight`, and `refuse` shows why not. */
export async function send(request, { fight = state.fight, refuse = complain } = {}) {
  if (table.busy) return false;
  const { chart, npcs, auto_roll, provisional } = fight;
  const moves = request.command !== "show";
  table.busy = true;
  redraw();
  try {
    const view = await ask("fight", { ...played(fight), chart, npcs, auto_roll, provisional, seed: newSeed(), ...request });
    state.fight = Object.assign(fight, { events: view.events, chart: view.chart, provisional: view.provisional });
    (moves ? keep : keepHere)("fight");
    if (moves) clearNotice();
    Object.assign(table, { view, turn: table.turn + moves });
    awaitExact();
    return true;
  } catch (error) {
    refuse(error);
    return false;
  } finally {
    table.busy = false;
    redraw();
  }
}

/** Change who plays a side or rolls the dice. Nothing moves until the GM says so. */
export function arrange(changes) {
  Object.assign(state.fight, changes);
  keepHere("fight");
  redraw();
}

/** Start a fight afresh, unless that would discard an unfinished one that the GM wants. `party` are its cards' ids. */
export async function beginFight(scenario, party) {
  const unfinished = state.fight?.events.length && !table.view?.over;
  if (unfinished && !confirm("Abandon the fight in progress?")) return false;
  const same = JSON.stringify(scenario) === JSON.stringify(state.fight?.scenario);
  const { npcs, auto_roll } = same ? state.fight : { npcs: [null, null], auto_roll: false };
  if (!same) solving.withdraw();
  return send({}, { fight: { version: VERSION, scenario, party, events: [], chart: [], npcs, auto_roll } });
}

/** Go on with a fight that was played elsewhere, in place of any that is held. */
export async function adoptFight(fight) {
  solving.withdraw();
  const accepted = await send({ command: "show" }, { fight });
  if (accepted) keep("fight");
  return accepted;
}

export const resumeFight = async () => Boolean(table.view) || send({ command: "show" });
