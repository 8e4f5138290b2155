// The view of a fight, and how it stands: the chances, each side with who plays it, and the story.

import { basis } from "../answers/options.js";
import { temperamentField } from "../answers/tactics.js";
import { offered } from "../base/api.js";
import { badge, bar, field, note, panel, row } from "../base/controls.js";
import { el } from "../base/dom.js";
import { state } from "../base/store.js";
import { amendments } from "../prepare/document.js";
import { chart } from "./chart.js";
import { correctionsView } from "./corrections.js";
import { arrange, oddsNow, table } from "./table.js";
import { storyLine, turnView } from "./turn.js";

function fighterView({ name, absent, cliches, facts, health, max_health }) {
  const title = el("strong", {}, name);
  if (absent) return el("div", { class: "line fighter out" }, title, " ", badge(absent));
  const chips = cliches.map((cliche) => [" ", el("span", { class: "chip" }, cliche)]);
  return el("div", { class: "line fighter" }, title, chips, el("span", { class: "note" }, ` ${facts.join(" · ")}`), health !== null && bar(health / max_health));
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
  return row(
    field("Played by", el("select", { value: base, onchange }, el("option", { value: "" }, "You"), groups)),
    isLevel(base) && temperamentField(temperament, (nature) => hire(base, nature)),
  );
}

function sideView(view, side) {
  const fighters = view.fighters.filter((fighter) => fighter.side === side);
  return panel(view.sides[side], { class: `panel side side-${side}` }, fighters.map(fighterView), playedByView(side));
}

function chancesView(view, odds) {
  const chanceView = (name, side) => el("p", { class: `chance side-${side}` }, el("strong", {}, odds?.odds?.[side].win_text ?? "…"), ` ${name}`);
  const draw = odds?.odds?.[0].draw_text;
  const about = view.over ? "The fight is over." : odds?.odds ? [basis(odds), " Chances to win.", draw && ` Both fall: ${draw}.`] : "Working out the chances to win…";
  return panel("Chance to win", { id: "chances", "aria-busy": !odds }, el("div", { class: "spread" }, view.sides.map(chanceView)), note(about));
}

function storyView(view) {
  const scores = state.fight.chart ?? [];
  const lines = view.log.length ? view.log.map(storyLine("li")).reverse() : el("li", { class: "note" }, "Nothing has happened yet.");
  return panel(
    "The story",
    {},
    el("div", { id: "chart" }, scores.length > 0 && chart(scores, view.sides[0])),
    el("h2", { id: "log-title" }, "The story, latest first"),
    el("ol", { id: "log", tabindex: 0, "aria-labelledby": "log-title" }, lines),
  );
}

export function fightView() {
  const { view, busy } = table;
  if (!view) return el("main", { "aria-busy": true }, "Finding your fight…");
  const odds = oddsNow();
  return el(
    "main",
    { key: "fight", id: "fight", "aria-busy": busy || amendments > 0 },
    chancesView(view, odds),
    turnView(view, odds),
    el("div", { id: "standing", class: "pair" }, [0, 1].map((side) => sideView(view, side))),
    el("div", { id: "afterwards", class: "stack" }, correctionsView(view), storyView(view)),
  );
}
