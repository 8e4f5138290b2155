// Running a fight. Its record changes only when the server has accepted the change.

import { ask } from "./api.js";
import { chart } from "./chart.js";
import { newSeed, rollView } from "./dice.js";
import { button, byId, el, fill, note, tick } from "./dom.js";
import { clearNotice, complain } from "./notices.js";
import { basis, chancesNote, optionList } from "./options.js";
import { standing } from "./standing.js";
import { remember, state } from "./store.js";

const MOST_RECENT = 5;

let npcs = {};
let view = null;
let busy = false;

/** Whether the server accepted. `changes` are to the fight's record, and `request` is what to do next. */
async function send(request, changes = {}) {
  if (busy) return false;
  busy = true;
  byId("fight").ariaBusy = "true";
  const fight = { ...state.fight, ...changes };
  try {
    view = await ask("fight", { ...fight, ...request, seed: newSeed() });
    state.fight = { ...fight, events: view.events, chart: view.chart };
    remember();
    clearNotice();
    show();
    return true;
  } catch (error) {
    complain(error);
    return false;
  } finally {
    busy = false;
    byId("fight").ariaBusy = "false";
  }
}

/** Put the keyboard on the likeliest next move, so that Enter alone plays a fight. */
export function focusTurn() {
  (byId("turn").querySelector("button") ?? byId("prompt")).focus({ preventScroll: true });
  byId("prompt").scrollIntoView({ block: "nearest" });
}

const move = async (request, changes) => (await send(request, changes)) && focusTurn();
const act = (event) => move({ act: event });

async function adjust(changes) {
  if (!(await send({}, changes))) show(); // which puts the control back
}

function turn() {
  if (view.over) return note("The fight is over. Undo takes back the last move.");
  if (view.roll) return rollView(view.roll, act);
  const npc = state.fight.npcs[view.side];
  return [
    npc && button("Let the NPC play on", () => move({}), { className: "primary large" }),
    note(chancesNote(view.exact, view.sides[view.side]), " Pick a move."),
    optionList(view.options, (option) => act({ option: option.key })),
  ];
}

function show() {
  const { fight } = state;
  const entry = (tag) => (step) => el(tag, { className: step.dice ? "dice" : "" }, step.lines.join(" "));
  const since = view.events.length - Math.max(0, view.events.findLastIndex((event) => !event.auto));
  byId("turn-panel").className = `panel side side-${view.side}`;
  fill(byId("prompt"), view.prompt);
  fill(byId("latest"), view.log.slice(-Math.min(since || 1, MOST_RECENT)).map(entry("p")));
  const autoRoll = tick("Roll the dice automatically", fight.auto_roll, (on) => adjust({ auto_roll: on }), "auto-roll");
  fill(byId("turn"), turn(), !view.over && autoRoll);
  byId("undo").disabled = !view.can_undo;

  const playedBy = (side) => (name) => adjust({ npcs: fight.npcs.with(side, name) });
  fill(byId("standing"), [0, 1].map((side) => standing(view, side, npcs, fight.npcs[side], playedBy(side))));
  const chances = view.odds.map((odds, side) =>
    el("p", { className: `chance side-${side}` }, el("strong", {}, odds.win_text), ` ${view.sides[side]}`),
  );
  const draw = view.odds[0].draw_text;
  fill(byId("chances"), chances, note(basis(view.exact), " Chances to win.", draw && ` Both fall: ${draw}.`));
  fill(byId("chart"), chart(view.chart, view.sides[0]));
  fill(byId("log"), view.log.length ? view.log.map(entry("li")).reverse() : el("li", { className: "note" }, "Nothing has happened yet."));
}

/** Start a fight afresh, unless that would discard an unfinished one that the GM wants. */
export async function beginFight(scenario) {
  const unfinished = state.fight?.events.length && view && !view.over;
  if (unfinished && !confirm("Abandon the fight in progress?")) return false;
  const same = JSON.stringify(scenario) === JSON.stringify(state.fight?.scenario);
  return send({}, { scenario, events: [], chart: [], ...(same ? {} : { npcs: [null, null], auto_roll: false }) });
}

export const resumeFight = async () => Boolean(view) || send({ command: "show" });

export function startFight(offered) {
  npcs = offered;
  byId("undo").onclick = () => move({ command: "undo" });
  byId("restart").onclick = async () => (await beginFight(state.fight.scenario)) && focusTurn();
}
