// How a fight stands: the chances, each side with who plays it, and the story.

import { offered } from "./api.js";
import { chart } from "./chart.js";
import { badge, bar, field, note } from "./controls.js";
import { el } from "./dom.js";
import { arrange } from "./fight.js";
import { basis } from "./options.js";
import { state } from "./store.js";
import { temperamentField } from "./temperament.js";

function fighterView(fighter) {
  if (fighter.absent) return el("div", { class: "card out" }, el("h3", {}, fighter.name, " ", badge(fighter.absent)));
  return el(
    "div",
    { class: "card" },
    el("h3", {}, fighter.name),
    el("p", {}, fighter.cliches.join(", ")),
    fighter.health !== null && bar(fighter.health / fighter.max_health),
    note(fighter.facts.join(" · ")),
  );
}

/** An NPC is kept as one name, such as "novice" or "vicious novice". Only a difficulty takes a temperament. */
function playedByView(side) {
  const { npcs } = state.fight;
  const [base, temperament = ""] = (npcs[side] ?? "").split(" ").reverse();
  const isLevel = (name) => offered.npcs.Difficulty.includes(name);
  const hire = (name, nature) => arrange({ npcs: npcs.with(side, nature && isLevel(name) ? `${nature} ${name}` : name || null) });
  const groups = Object.entries(offered.npcs).map(([label, names]) =>
    el("optgroup", { label }, names.map((name) => el("option", { value: name }, `NPC: ${name}`))),
  );
  const onchange = (event) => hire(event.target.value, temperament);
  return [
    field("Played by", el("select", { value: base, onchange }, el("option", { value: "" }, "You"), groups)),
    isLevel(base) && temperamentField(temperament, (nature) => hire(base, nature)),
  ];
}

function sideView(view, side) {
  const fighters = view.fighters.filter((fighter) => fighter.side === side);
  return el(
    "section",
    { class: `panel side side-${side}`, "aria-label": view.sides[side] },
    fighters.length > 1 && el("h2", {}, view.sides[side]),
    fighters.map(fighterView),
    playedByView(side),
  );
}

export const standingView = (view) => el("div", { id: "standing", class: "pair" }, [0, 1].map((side) => sideView(view, side)));

export function chancesView(view) {
  const chances = view.odds.map((odds, side) => el("p", { class: `chance side-${side}` }, el("strong", {}, odds.win_text), ` ${view.sides[side]}`));
  const draw = view.odds[0].draw_text;
  return el(
    "section",
    { class: "panel", "aria-label": "Chance to win" },
    el("div", { id: "chances", class: "spread" }, chances, note(basis(view), " Chances to win.", draw && ` Both fall: ${draw}.`)),
    el("div", { id: "chart" }, chart(view.chart, view.sides[0])),
  );
}

/** On a narrow screen the sides are far below the moves, so what each fighter has left is repeated beside them. */
export function diceLeftView(view) {
  const line = ({ name, side, cliches, health }) =>
    el("li", { class: `side-${side}` }, el("strong", {}, name), ` ${cliches.join(", ")}`, health !== null && `; ${health} health`);
  return el("ul", { id: "dice-left", "aria-label": "Dice left" }, view.fighters.filter((fighter) => !fighter.absent).map(line));
}
