// Whether a side teams up in the open encounter, and a team that is formed already.

import { offered } from "../base/api.js";
import { field, fields, select, tick } from "../base/controls.js";
import { state } from "../base/store.js";
import { isAdvanced, isTicked } from "./chip.js";
import { change, joined, scene } from "./document.js";
import { inputsFor } from "./inputs.js";

const TEAMING = [[undefined, "Only if they are characters"], ["may", "May"], ["always", "Always"], ["never", "Never"]];

/** Everyone on one side of the open encounter. */
export const sideOf = (side) => (side ? scene().foes : [...state.document.party, ...joined(), ...scene().joins, ...scene().allies]);

const isFormed = (side) => sideOf(side).some((member) => member.brings || member.keys.leads);
const diceLeft = (chip) => chip.dice - chip.lost;
const usable = (member) => member.cliches.filter((chip) => !isTicked("unusable", chip)).sort((a, b) => diceLeft(b) - diceLeft(a));

/** Everyone brings its highest cliché, and the highest of those leads. */
function form(side) {
  const members = sideOf(side).filter((member) => !member.sits_out && usable(member).length);
  for (const member of members) member.brings = usable(member)[0].id;
  const [leader] = members.sort((one, other) => diceLeft(usable(other)[0]) - diceLeft(usable(one)[0]));
  if (leader) leader.keys.leads = true;
}

function unform(side) {
  for (const member of sideOf(side)) {
    member.brings = null;
    delete member.keys.leads;
  }
}

/** A side's controls. A lone fighter has none, nor has advanced combat, unless one was set and so may need clearing. */
export function teamingView(who, side) {
  const { teams } = scene();
  const heads = sideOf(side).reduce((total, member) => total + (member.sits_out ? 0 : member.count), 0);
  if ((heads < 2 || isAdvanced()) && !isFormed(side) && !(side in teams)) return null;
  return [
    inputsFor(teams, "teams").choice(`${offered.labels.teams}: ${who}`, side, TEAMING),
    tick(`A team already: ${who}`, isFormed(side), (on) => change(() => (on ? form(side) : unform(side)))),
  ];
}

/** What one member does in a team that is formed already. */
export function teamRoleView(member, side) {
  if (!isFormed(side)) return null;
  const choices = [[null, "Choose a cliché"], ...usable(member).map(({ id, name }) => [id, name])];
  const lead = (on) =>
    change(() => {
      for (const other of sideOf(side)) delete other.keys.leads;
      if (on) member.keys.leads = true;
    });
  return fields(
    field(offered.labels.contributes, select(choices, member.brings, (id) => change(() => (member.brings = id)))),
    tick(offered.labels.leads, member.keys.leads, lead),
  );
}
