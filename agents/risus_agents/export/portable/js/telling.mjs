// ---- From the engine's records back to a game's state ----

import { DATA } from "./data.mjs";
import { call } from "./engine.mjs";
import { gearSlotOf, weaponIn } from "./sheets.mjs";

/** The question that is asked now, or null if none is. */
export const questionOf = ({ state }) => Object.keys(DATA.phases).find((name) => DATA.phases[name] === state.phase) ?? null;

/** How a fight stands, as a state. Whatever else the `opening` said of a fighter, such as its name, is kept. */
export function stateOf(records, opening) {
  const { setup, state, places, rules } = records;
  const rests = [rules.recover].flat();
  const found = {
    rules: { ...opening.rules, ...(rests.length > 1 && { recover: rests.slice(Math.min(state.wave, rests.length - 1)) }) },
    aggressor: setup.aggressor,
    fighters: opening.fighters.map((fighter, place) => fighterNow(records, places.indexOf(place), fighter)),
  };
  if (state.rounds_left) found.rounds_left = state.rounds_left;
  return questionOf(records) ? { ...found, ...askedOf(records) } : found;
}

function askedOf(records) {
  const { setup, state, places } = records;
  const { ATTACKER } = DATA.codes;
  const [front] = call("fighters_front_of", setup, state, state.side);
  const asked = { question: questionOf(records), me: places[front] };
  if (asked.question === "defend") {
    asked.attack = {
      by: places[state.who[ATTACKER]],
      cliche: state.cliche[ATTACKER],
      all_out: Boolean(state.all_out),
      pump: state.pump[ATTACKER],
      lucky_shot: Boolean(state.lucky[ATTACKER]),
    };
  }
  if (asked.question === "blow") {
    asked.hits = { count: state.hits[state.role], spill: Boolean(state.spilling), on_foe: state.hits[1 - state.role] };
  }
  return asked;
}

function fighterNow({ setup, state, rules }, row, given) {
  const sheet = setup.sheets[row];
  const fighter = state.fighters[row];
  if (sheet.wave > state.wave) return { ...structuredClone(given), fights_away: sheet.wave - state.wave, standing: false };
  const { contributed, ...lasting } = structuredClone(given);
  const now = {
    ...lasting,
    standing: fighter.health > 0,
    fights_away: 0,
    cliches: lasting.cliches.map((cliche, c) => ({ ...cliche, dice: fighter.dice[c], rating: sheet.cliches[c].rating })),
    lucky_shots: fighter.lucky,
    acted: Boolean(fighter.acted),
    doubled: Boolean(fighter.doubled),
    leader: Boolean(state.teamed[sheet.side]) && state.leader[sheet.side] === row,
  };
  if (now.leader || call("teams_has_contributed", state, row, sheet.side)[0]) now.contributed = fighter.contributed;
  return rules.system === "advanced" ? { ...now, ...bodyNow(sheet, fighter, lasting) } : now;
}

function bodyNow(sheet, fighter, { weapons = [], items = [] }) {
  const withUses = (thing, slot) => (sheet.gear[slot].uses ? { ...thing, uses: fighter.uses[slot] } : thing);
  return {
    health: fighter.health,
    max_health: sheet.max_health,
    zone: fighter.zone,
    dodging: Boolean(fighter.dodging),
    in_hand: weaponIn(fighter.hand),
    weapons: weapons.map((weapon, i) => withUses(weapon, gearSlotOf(i))),
    items: items.map((item, i) => withUses(item, DATA.codes.FIRST_ITEM + i)),
  };
}

/** The dice and the health that went up or down between two states, and who fell or got up. */
export function changesBetween(before, after) {
  const changes = [];
  before.fighters.forEach((was, fighter) => {
    const now = after.fighters[fighter];
    const note = (what, from, to, more) => from !== to && changes.push({ fighter, what, ...more, from, to });
    was.cliches.forEach(({ dice }, cliche) => note("dice", dice, now.cliches[cliche].dice, { cliche }));
    if (!was.fights_away) note("health", was.health, now.health);
    note("standing", was.standing, now.standing);
  });
  return changes;
}
