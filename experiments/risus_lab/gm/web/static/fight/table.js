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

/** The part of the record that the server needs to replay the fight. */
export const played = ({ version = 1, scenario, events } = state.fight) => ({ version, scenario, events, hurry: true });

const solving = new Answer("solve");

function keepChart({ chart, provisional }) {
  if (!chart) return;
  Object.assign(state.fight, { chart, provisional });
  keepHere("fight");
}

const odds = new Answer("odds", { onAnswer: keepChart });

/** Call this from a view. It returns the odds where the fight stands, or null until they have come. */
export function oddsNow() {
  const { chart = [], provisional } = state.fight;
  if (odds.value?.provisional) solving.want(table.view.scenario);
  if (table.busy) return null; // the move that is under way comes first
  const isSolved = solving.isFresh && JSON.stringify(solving.asked) === JSON.stringify(table.view.scenario);
  odds.want({ ...played(), is_solved: isSolved }, { chart, provisional });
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
  const view = await ask("fight", { ...played(fight), npcs, auto_roll, ask_team, seed: newSeed(), ...request });
  const isAMove = request.command !== "show" || Boolean(request.act);
  const unchanged = Math.min(fight.events.length, view.events.length) + 1;
  state.fight = Object.assign(fight, { events: view.events, chart: fight.chart?.slice(0, unchanged) });
  (isAMove ? keep : keepHere)("fight");
  if (isAMove) clearNotice();
  Object.assign(table, { view, turn: table.turn + isAMove });
  redraw();
  if (isAMove) await (view.over ? putWoundsOnParty() : takeWoundsBack());
  return view;
}

/** Whether the server accepted. `request` is what to do next in `fight`, and `refuse` shows why not. */
export async function send({ act, then, ...how }, { fight = state.fight, refuse = complain } = {}) {
  if (table.busy) return false;
  table.busy = true;
  redraw();
  try {
    let view = await exchange({ act, then, ...how }, fight);
    while (view.goes_on && state.view === "fight") view = await exchange(how, fight);
    return true;
  } catch (error) {
    refuse(error);
    return false;
  } finally {
    table.busy = false;
    redraw();
  }
}

export const move = async (request, how) => (await send(request, how)) && focusTurn();

export const playOut = () => move(PLAYED_OUT);

/** Change who plays a side or rolls the dice. Nothing moves until the GM says so. */
export function arrange(changes) {
  Object.assign(state.fight, changes);
  keep("fight");
  redraw();
}

/** Go on with this record of a fight, in place of any that is held. */
export async function adoptFight(fight) {
  const accepted = await send({ command: "show" }, { fight });
  table.turn += accepted;
  if (accepted) keep("fight");
  return accepted;
}

/** Start a fight afresh, unless that would discard an unfinished one. Who plays and who rolls stay as they were. */
export async function beginFight({ scenario, cast, at }) {
  if (state.fight?.events.length && !table.view?.over && !confirm("Abandon the fight in progress?")) return false;
  const { npcs, auto_roll, ask_team } = state.fight?.at ? state.fight : USUAL_WAYS;
  const begun = await adoptFight({ version: VERSION, scenario, cast, at, events: [], chart: [], npcs, auto_roll, ask_team });
  if (begun) showView("fight");
  return begun;
}

export const resumeFight = async () => Boolean(table.view) || send({ command: "show" });
