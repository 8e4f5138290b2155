// How one side stands in a fight, and who plays it.

import { bar, el, field, note } from "./dom.js";

function fighterRow(fighter) {
  if (fighter.absent) {
    return el("div", { className: "card out" }, el("h3", {}, fighter.name, " ", el("span", { className: "badge" }, fighter.absent)));
  }
  const { health, max_health: full } = fighter;
  const facts = [
    health !== null && [`${health} of ${full} health`, `holding ${fighter.holding}`, `zone ${fighter.zone}`],
    fighter.dodging && "dodging",
    fighter.team_role && `team ${fighter.team_role}`,
    fighter.lucky_shots && `Lucky Shots: ${fighter.lucky_shots}`,
    fighter.uses_left.map(([name, uses]) => `${name} ×${uses}`),
  ];
  return el(
    "div",
    { className: "card" },
    el("h3", {}, fighter.name),
    el("p", {}, fighter.cliches.join(", ")),
    health !== null && bar(health / full),
    note(facts.flat().filter(Boolean).join(" · ")),
  );
}

export function standing(view, side, npcs, playedBy, choose) {
  const groups = Object.entries(npcs).map(([title, names]) => {
    const group = el("optgroup", {}, names.map((name) => el("option", { value: name }, `NPC: ${name}`)));
    group.label = title;
    return group;
  });
  const menu = el("select", { data: { key: `npc-${side}` } }, el("option", { value: "" }, "You"), groups);
  menu.value = playedBy ?? "";
  menu.onchange = () => choose(menu.value || null);
  const fighters = view.fighters.filter((fighter) => fighter.side === side);
  return el(
    "section",
    { className: `panel side side-${side}`, label: view.sides[side] },
    fighters.length > 1 && el("h2", {}, view.sides[side]),
    fighters.map(fighterRow),
    field("Played by", menu),
  );
}
