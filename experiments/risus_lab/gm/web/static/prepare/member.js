// One character: a row with its name and its clichés, and all else about it under More.

import { offered } from "../base/api.js";
import { button, field, fields, link, note, problem, row, tick, warning } from "../base/controls.js";
import { el, focusOn } from "../base/dom.js";
import { chipControls, chipView, isAdvanced, opened, toggle } from "./chip.js";
import { calledOf, change, newId, reading } from "./document.js";
import { gearView } from "./gear.js";
import { inputsFor, numberBox, textBox } from "./inputs.js";
import { teamRoleView } from "./teams.js";

const ALL_OUT = [[undefined, "as the rules say"], ["attacker", "may"], ["never", "never"], ["always", "always"]];
const OF_ADVANCED_COMBAT = ["max_health", "health", "zone", "weapons", "items"];
const LIKE_A_SHEET = /[([]\s*\d/;

export const isWounded = (member) => "health" in member.keys || member.cliches.some((chip) => chip.lost);

export function heal(member) {
  for (const chip of member.cliches) chip.lost = 0;
  delete member.keys.health;
}

function actionsView(member, roster) {
  const { members } = roster;
  const place = members.indexOf(member);
  const addCliche = () => {
    const chip = { id: newId(), name: "New cliché", dice: 1, sides: 6, double_pump: false, lost: 0, bonus: null, marks: [] };
    change(() => member.cliches.push(chip));
    toggle(chip.id);
    focusOn(`${chip.id}-name`);
  };
  const remove = () => {
    change(() => members.splice(place, 1));
    focusOn(`paste ${roster.name}`);
  };
  const sidekicks = (member.keys.sidekick_sheets ?? []).map((sidekick) => [sidekick.name ?? sidekick.cliches[0].name, sidekick]);
  return row(
    link("Add a cliché", addCliche),
    sidekicks.map(([name, sidekick]) => link(`Bring in the sidekick ${name}`, () => roster.take({ sidekick }))),
    place > 0 && link("Move up", () => change(() => members.splice(place - 1, 0, ...members.splice(place, 1)))),
    link("Remove", remove),
  );
}

function moreView(member, roster) {
  const { labels } = offered;
  const keys = inputsFor(member.keys, member.id);
  // What was set under advanced combat stays in sight under classic, so that it can be removed.
  const showsAdvanced = isAdvanced() || OF_ADVANCED_COMBAT.some((key) => key in member.keys);
  return el(
    "div",
    { key: "more", class: "controls" },
    fields(
      roster.hasCounts && field(labels.count, numberBox(`${member.id}-count`, member.count, (count) => (member.count = count))),
      keys.number(labels.lucky_shots, "lucky_shots", "0"),
      keys.number(labels.questing_dice, "questing_dice", "0"),
      keys.choice(labels.all_out, "all_out", ALL_OUT),
      showsAdvanced && [
        keys.number(labels.max_health, "max_health", "from the ticks"),
        keys.number(labels.health, "health", "full"),
        keys.number(labels.zone, "zone", "its own end"),
      ],
    ),
    row(
      tick("Sits out", member.sits_out, (on) => change(() => (member.sits_out = on))),
      ("questing_dice" in member.keys || member.keys.on_quest) && keys.tick(labels.on_quest, "on_quest"),
      member.keys.mob && keys.tick(labels.mob, "mob"),
    ),
    teamRoleView(member, roster.side),
    showsAdvanced && gearView(member),
    Object.entries(member.keys.notes ?? {}).map(([label, text]) => note(`${label}: ${text}`)),
    actionsView(member, roster),
  );
}

function nameView(member, roster) {
  const onpaste = (event) => {
    const text = event.clipboardData.getData("text");
    if (!LIKE_A_SHEET.test(text)) return;
    event.preventDefault();
    roster.take({ text, onto: member.id });
  };
  const size = Math.min(22, calledOf(member).length + 1);
  const attributes = { class: "name", placeholder: calledOf(member), "aria-label": "Name", maxlength: 200, size, onpaste };
  return textBox(`${member.id}-name`, member.name, (name) => (member.name = name), attributes);
}

/** `roster` is the list that it is in, as `rosterView` describes one. */
export function memberView(member, roster) {
  const { facts = [], warnings = [] } = reading().about[member.id] ?? {};
  const shownFacts = member.sits_out ? ["sits out", ...facts] : facts;
  const openChip = member.cliches.find(({ id }) => id === opened);
  const more = { class: "more", "aria-label": `More about ${calledOf(member)}`, "aria-expanded": opened === member.id };
  const dismiss = link("Dismiss", () => change(() => delete member.keys.warnings));
  return el(
    "article",
    { key: member.id, class: member.sits_out ? "member out" : "member", "aria-label": calledOf(member) },
    el(
      "div",
      { class: "line" },
      nameView(member, roster),
      member.count > 1 && el("strong", {}, `×${member.count}`),
      member.cliches.map((chip) => chipView(chip, member)),
      shownFacts.length > 0 && el("span", { class: "note" }, shownFacts.join(" · ")),
    ),
    button("⋯", () => toggle(member.id), more),
    openChip && chipControls(openChip, member),
    opened === member.id && moreView(member, roster),
    el("div", { role: "status" }, problem(reading().problems[member.id]), warnings.length > 0 && warning([warnings.join(" "), " ", dismiss])),
  );
}
