// The list of encounters, each with its forecast.

import { encounterForecast } from "../answers/forecast.js";
import { offered } from "../base/api.js";
import { button, link, panel, row } from "../base/controls.js";
import { el, focusOn } from "../base/dom.js";
import { tell } from "../base/notices.js";
import { state } from "../base/store.js";
import { calledOf, change, isPlayed, newId, openScene, reading, scene, undo } from "./document.js";
import { textBox } from "./inputs.js";

/** What an encounter is called until it is given a name. */
export function usualTitle({ foes, check, joins }) {
  const label = (member) => calledOf(member) + (member.count > 1 ? ` ×${member.count}` : "");
  if (foes.length) return foes.map(label).join(", ");
  if (check) return "A check";
  return joins.length ? `Meeting ${joins.map(label).join(", ")}` : "No foes yet";
}

export const titleOf = (encounter) => encounter.name.trim() || usualTitle(encounter);

function insert(encounter) {
  const { encounters } = state.document;
  change(() => encounters.splice(encounters.indexOf(scene()) + 1, 0, encounter));
  openScene(encounter);
}

function add() {
  const lists = { joins: [], allies: [], foes: [], stories: [] };
  const encounter = { id: newId(), name: "", ...lists, ticks: {}, named: {}, rules: {}, teams: {} };
  insert(encounter);
  focusOn(`paste foes ${encounter.id}`);
}

/** Whoever joins does so only once. All else that is the encounter's own gets a new id, wherever it is mentioned. */
function copy() {
  const original = { ...scene(), joins: [], stage: null, stories: [] };
  const own = [original, ...[...original.allies, ...original.foes].flatMap((member) => [member, ...member.cliches])];
  const text = own.reduce((copied, { id }) => copied.replaceAll(`"${id}"`, `"${newId()}"`), JSON.stringify(original));
  insert(JSON.parse(text));
}

function move(steps) {
  const { encounters } = state.document;
  const place = encounters.indexOf(scene());
  openScene(scene());
  if (encounters[place + steps]) change(() => encounters.splice(place + steps, 0, ...encounters.splice(place, 1)));
}

/** Those who have joined the party in it stay in the party. */
function remove() {
  const { encounters, party } = state.document;
  const removed = scene();
  const place = encounters.indexOf(removed);
  change(() => {
    encounters.splice(place, 1);
    if (removed.stage) party.push(...removed.joins);
  });
  openScene(encounters[Math.min(place, encounters.length - 1)]);
  focusOn("add-encounter");
  tell(`Removed ${titleOf(removed)}.`, { undo });
}

function rowView(encounter, place) {
  const figure = reading().problems[encounter.id] ? "needs mending" : encounterForecast(encounter)?.brief;
  const parts = [el("span", {}, `${place + 1}. ${titleOf(encounter)}`), el("span", { class: "figure" }, isPlayed(encounter) ? "played" : figure)];
  const attributes = { "aria-current": encounter === scene(), class: isPlayed(encounter) ? "played" : "" };
  return el("li", { key: encounter.id }, button(parts, () => openScene(encounter), attributes));
}

export function encountersView() {
  const { document } = state;
  const isFull = document.encounters.length >= offered.most_encounters;
  const adder = link("Add an encounter", add, { disabled: isFull, "data-key": "add-encounter" });
  if (document.encounters.length === 1) return el("div", { id: "encounters", class: "row" }, adder, link("Copy this encounter", copy));
  const name = { class: "name", placeholder: "The adventure", "aria-label": "Name of the adventure", maxlength: 200 };
  return panel(
    "Encounters",
    { id: "encounters" },
    textBox("adventure-name", document.name, (text) => (document.name = text), name),
    el("ol", {}, document.encounters.map(rowView)),
    row(
      adder,
      link("Copy", copy, { disabled: isFull, "aria-label": "Copy this encounter" }),
      link("Earlier", () => move(-1)),
      link("Later", () => move(1)),
      link("Remove", remove, { "aria-label": "Remove this encounter" }),
    ),
  );
}
