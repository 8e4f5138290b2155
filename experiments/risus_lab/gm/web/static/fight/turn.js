// The panel in which a fight is played: the latest news, and the next move or roll.

import { optionList } from "../answers/options.js";
import { button, note, panel, problem, row, tick } from "../base/controls.js";
import { el, redraw } from "../base/dom.js";
import { state } from "../base/store.js";
import { linkButton } from "../prepare/links.js";
import { rollView } from "./dice.js";
import { endingView } from "./ending.js";
import { arrange, beginFight, move, replay, playOut, send, table } from "./table.js";
import { isSettled, takeWoundsBack } from "./wounds.js";

const MOST_RECENT = 6;

let refusal = {}; // why typed dice were refused, and in which turn
let wantsBestIn = null; // the turn in which the GM asked for the best move before it was known

function refuse({ message }) {
  refusal = { message, turn: table.turn };
  redraw();
}

export const storyLine = (tag) => (step) => el(tag, { class: step.dice ? "dice" : "" }, step.lines.join(" "));

/** The button has the same place and size before the odds come. A click on it then is made good when they do. */
function bestMoveView(odds) {
  const best = odds?.options?.[0];
  const take = () => move({ act: { option: best.key }, then: odds.plan?.moves });
  if (best && wantsBestIn === table.turn) {
    wantsBestIn = null;
    setTimeout(take);
  }
  const ask = () => (best ? take() : (wantsBestIn = table.turn));
  return button(`Best move: ${best?.label ?? "working it out…"}`, ask, { id: "best", class: "primary large" });
}

/** The options keep the game's order, so that none moves when its odds come. */
function choicesView(view, odds) {
  const rated = new Map(odds?.options?.map((option) => [JSON.stringify(option.key), option]));
  const options = view.options.map((option) => rated.get(JSON.stringify(option.key)) ?? option);
  const how = { source: replay(), choose: (option) => move({ act: { option: option.key } }), unrated: odds ? "not rated" : "…" };
  return [
    state.fight.npcs[view.side] && button("Let the NPC play on", () => move({}), { class: "primary large" }),
    bestMoveView(odds),
    optionList(`turn-${table.turn}`, options, how),
    problem(odds?.failure),
    el("p", { class: "why" }, odds?.why),
    note(odds?.plan?.text),
  ];
}

function nextView(view, odds) {
  if (view.over) return endingView();
  if (!view.roll) return choicesView(view, odds);
  const act = (event) => move({ act: event }, event.faces && { refuse });
  return rollView(view.roll, act, refuse, refusal.turn === table.turn && refusal.message);
}

async function startAgain() {
  takeWoundsBack();
  await beginFight(state.fight);
}

export function turnView(view, odds) {
  const { auto_roll, ask_team } = state.fight;
  const canUndo = view.can_undo && !isSettled();
  // The focus stays on Undo, so that pressing it again never makes a move.
  const undo = button("Undo", () => canUndo && send({ command: "undo" }), { "aria-disabled": !canUndo });
  const mayTeamUp = [0, 1].some((side) => view.fighters.filter((fighter) => fighter.side === side).length > 1);
  return panel(
    "The next move",
    {
      id: "turn-panel",
      class: `panel pinned side side-${view.side}`,
      onkeydown: (event) => event.repeat && event.key === "Enter" && event.preventDefault(), // a key held down is one press
    },
    el("div", { class: "spread" }, el("h2", { id: "prompt", tabindex: -1 }, view.prompt), row(undo, !view.over && button("Play it out", playOut))),
    note(view.stage),
    el("div", { id: "latest", "aria-live": "polite" }, view.log.filter((step) => step.recent).slice(-MOST_RECENT).map(storyLine("p"))),
    !view.over &&
      row(
        tick("Roll the dice for me", auto_roll, (on) => arrange({ auto_roll: on })),
        mayTeamUp && tick("Ask me each choice of a team", ask_team, (on) => arrange({ ask_team: on })),
      ),
    el("div", { id: "turn", key: table.turn }, nextView(view, odds)),
    row(!isSettled() && button("Start again", startAgain), linkButton(true)),
  );
}
