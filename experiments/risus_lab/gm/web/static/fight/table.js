// Running a fight. A move is shown as soon as the server has accepted it, and the odds catch up.

import { Answer, ask } from "../base/api.js";
import { byId, redraw } from "../base/dom.js";
import { clearNotice, complain } from "../base/notices.js";
import { keep, keepHere, state } from "../base/store.js";
import { newSeed } from "./dice.js";
import { putWoundsOnParty, takeWoundsBack } from "./wounds.js";

const VERSION = 2; // of a fight's record. One of version 1 does not say so
const USUAL_WAYS = { npcs: [null, "typical"], auto_roll: true, ask_team: false };
const PLAYED_OUT = { npcs: ["typical", "typical"], auto_roll: true };

/** `view` is the server's account of the fight, and `turn` counts the times that it has moved on or back. */
export const table = { view: null, turn: 0, busy: false };

/** What the server needs to replay the fight. With `hurry`, it gives an estimate while it is still solving. */
export const replay = ({ version = 1, scenario, events } = state.fight) => ({ version, scenario, events, hurry: true });

const solving = new Answer("solve");

function keepChart({ chart, provisional }) {
  if (!chart) return;
  Object.assign(state.fight, { chart, provisional });
  keepHere("fight");
}

const odds = new Answer("odds", { onAnswer: keepChart });

/**
 * Call this from a view. It returns the odds where the fight stands, or null until they have come.
 * While they are `provisional`, a solve is waited for too. Its end changes the question, so that the odds are asked for again.
 */
export function oddsNow() {
  const { chart = [], provisional } = state.fight;
  if (odds.value?.provisional) solving.want(table.view.scenario);
  if (table.busy) return null; // the move that is under way comes first
  const isSolved = solving.isFresh && JSON.stringify(solving.asked) === JSON.stringify(table.view.scenario);
  odds.want({ ...replay(), is_solved: isSolved }, { chart, provisional });
  const isForHere = JSON.stringify([odds.asked?.scenario, odds.asked?.events]) === JSON.stringify([state.fight.scenario, state.fight.events]);
  return isForHere ? odds.value : null;
}

/** Put the keyboard on the likeliest next move, so that Enter alone plays a fight. */
export function focusTurn() {
  ((!table.view?.over && byId("turn")?.querySelector("button")) || byId("prompt"))?.focus({ preventScroll: true });
  byId("prompt")?.scrollIntoView({ block: "nearest" });
}

export function showView(view) {
  state.view = view;
  keep("view");
  clearNotice();
  redraw();
  scrollTo(0, 0);
  if (view === "fight") focusTurn();
  else (byId("run") ?? byId("show-setup"))?.focus({ preventScroll: true });
}

async function exchange(request, fight) {
  const { npcs, auto_roll, ask_team } = fight;
  const view = await ask("fight", { ...replay(fight), npcs, auto_roll, ask_team, seed: newSeed(), ...request });
  const stillTrue = 1 + Math.min(fight.events.length, view.events.length); // the chart has the start, and then each event
  state.fight = Object.assign(fight, { events: view.events, chart: fight.chart?.slice(0, stillTrue) });
  table.view = view;
  if (request.command === "show" && !request.act) {
    keepHere("fight");
    return view;
  }
  table.turn += 1;
  keep("fight");
  clearNotice();
  redraw();
  if (view.over) await putWoundsOnParty();
  else takeWoundsBack(); // if the last move has just been undone
  return view;
}

/**
 * Whether the server accepted. `act` is an event to play in `fight`, and `then` the rest of a team's plan. The other
 * `terms` hold for as long as NPCs go on moving. `refuse` shows why the server would not.
 */
export async function send({ act, then, ...terms }, { fight = state.fight, refuse = complain } = {}) {
  if (table.busy) return false;
  table.busy = true;
  redraw();
  try {
    let view = await exchange({ act, then, ...terms }, fight);
    while (view.goes_on && state.view === "fight") view = await exchange(terms, fight);
    return true;
  } catch (error) {
    refuse(error);
    return false;
  } finally {
    table.busy = false;
    redraw();
  }
}

export const move = async (request, options) => (await send(request, options)) && focusTurn();

export const playOut = () => move(PLAYED_OUT);

/** Change who plays a side or rolls the dice. Nothing moves until the GM says so. */
export function arrange(changes) {
  Object.assign(state.fight, changes);
  keep("fight");
  redraw();
}

let resuming = null; // the request for the stored fight, while it is under way

/** Whether the stored fight can be shown. Whoever asks while it is still being fetched gets the same answer. */
export async function resumeFight() {
  if (table.view) return true;
  resuming ??= send({ command: "show" }).finally(() => (resuming = null));
  return resuming;
}

/** Go on with this record of a fight, in place of any that is held. */
export async function adoptFight(fight) {
  await resuming;
  if (!(await send({ command: "show" }, { fight }))) return false;
  table.turn += 1;
  keep("fight");
  return true;
}

/** Start a fight afresh, unless that would discard an unfinished one. Who plays and who rolls stay as they were. */
export async function beginFight({ scenario, cast, at }) {
  await resuming; // which tells whether the stored fight is over
  if (state.fight?.events.length && !table.view?.over && !confirm("Abandon the fight in progress?")) return false;
  const isFromThisRelease = state.fight && "ask_team" in state.fight;
  const { npcs, auto_roll, ask_team } = isFromThisRelease ? state.fight : USUAL_WAYS;
  const begun = await adoptFight({ version: VERSION, scenario, cast, at, events: [], chart: [], npcs, auto_roll, ask_team });
  if (begun) showView("fight");
  return begun;
}
