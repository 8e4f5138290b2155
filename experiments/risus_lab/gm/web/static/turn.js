// The panel in which a fight is played: the latest news, and the next move or roll.

import { button, note, tick } from "./controls.js";
import { rollView } from "./dice.js";
import { byId, el, redraw } from "./dom.js";
import { endingView } from "./ending.js";
import { arrange, beginFight, played, send, table } from "./fight.js";
import { linkButton } from "./links.js";
import { chancesNote, optionList } from "./options.js";
import { diceLeftView } from "./standing.js";
import { state } from "./store.js";

const MOST_RECENT = 5;

let refusal = {}; // why typed dice were refused, and in which turn

/** Put the keyboard on the likeliest next move, so that Enter alone plays a fight. */
export function focusTurn() {
  const turn = byId("turn");
  if (!turn) return; // the page is still starting, and puts the keyboard here when it is ready
  ((!table.view.over && turn.querySelector("button")) || byId("prompt")).focus({ preventScroll: true });
  byId("prompt").scrollIntoView({ block: "nearest" });
}

const move = async (request, how) => (await send(request, how)) && focusTurn();

function refuse({ message }) {
  refusal = { message, turn: table.turn };
  redraw();
}

export const storyLine = (tag) => (step) => el(tag, { class: step.dice && "dice" }, step.lines.join(" "));

function nextView(view, toSheets) {
  if (view.over) return endingView(toSheets);
  if (view.roll) {
    const act = (event) => move({ act: event }, event.faces && { refuse });
    return rollView(view.roll, act, refuse, refusal.turn === table.turn && refusal.message);
  }
  return [
    state.fight.npcs[view.side] && button("Let the NPC play on", () => move({}), { class: "primary large" }),
    note(chancesNote(view, view.sides[view.side]), " Pick a move."),
    optionList(`turn-${table.turn}`, view.options, played(), (option) => move({ act: { option: option.key } })),
    el("p", { class: "why" }, view.why),
  ];
}

export function turnView(toSheets) {
  const { view } = table;
  const { fight } = state;
  const since = view.events.length - Math.max(0, view.events.findLastIndex((event) => !event.auto));
  // The focus stays on Undo, so that pressing it again never makes a move.
  const undo = button("Undo", () => view.can_undo && send({ command: "undo" }), { "aria-disabled": !view.can_undo });
  const autoRoll = tick("Roll the dice automatically", fight.auto_roll, (on) => arrange({ auto_roll: on }));
  const restart = button("Start again", async () => (await beginFight(fight.scenario, fight.party)) && focusTurn());
  return el(
    "section",
    {
      id: "turn-panel",
      class: `panel pinned side side-${view.side}`,
      "aria-labelledby": "prompt",
      onkeydown: (event) => !(event.repeat && event.key === "Enter"), // a key held down is one press
    },
    el("div", { class: "spread" }, el("h2", { id: "prompt", tabindex: -1 }, view.prompt), el("div", { class: "row" }, undo, restart)),
    view.stage && note(view.stage),
    el("div", { id: "latest", "aria-live": "polite" }, view.log.slice(-Math.min(since || 1, MOST_RECENT)).map(storyLine("p"))),
    diceLeftView(view),
    el("div", { id: "turn", key: table.turn }, nextView(view, toSheets)),
    el("div", { class: "spread footing" }, !view.over && autoRoll, linkButton(true)),
  );
}
