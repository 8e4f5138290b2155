// ---- From a game's rules and fighters to the engine's record of what is fixed ----
// The engine gives each fighter a row, with side 0 first. `places` has each row's place in the game's list.

import { DATA } from "./data.mjs";
import { allocate, call } from "./engine.mjs";
import { writeGear } from "./gear.mjs";
import { anObject, lookUp, onOrOff, upTo, whole } from "./helpers.mjs";

const USUAL_HEALTH = 10;

function codeOf(option, value) {
  const checked = typeof DATA.rules[option] === "boolean" ? onOrOff(value, option) : value;
  return lookUp(DATA.options[option], checked, `value of ${option}`);
}

export const gearSlotOf = (weapon) => (weapon === null ? DATA.codes.BARE_HANDS : weapon + 1);
export const weaponIn = (slot) => (slot === DATA.codes.BARE_HANDS ? null : slot - 1);

/** The `setup`, with the `rules` and the `places`. Unless the fight is `toRoll`, gear needs no dice. */
export function setupOf({ rules: given = {}, fighters, aggressor = 0, rounds_left, teams = ["may", "may"] }, toRoll) {
  if (given?.dice_rule) throw new Error("A dice rule of your own is Python, which the export cannot take.");
  for (const key of Object.keys(anObject(given, "`rules`"))) lookUp(DATA.rules, key, "rule");
  if (!Array.isArray(teams) || teams.length !== 2) throw new Error("`teams` is a list, with a word for each side.");
  const rules = { ...DATA.rules, ...given };
  const sides = sidesOf(fighters);
  const places = sides.flat();
  const setup = allocate("Setup");
  writeRules(setup.rules, rules, rounds_left);
  setup.n = places.length;
  setup.aggressor = whole(aggressor, 0, 1, "`aggressor`");
  setup.first = DATA.codes.NOBODY;
  for (let wave = 0; wave < DATA.limits.fighters; wave++) {
    for (const side of [0, 1]) setup.teams[wave].sides[side] = codeOf("teams", teams[side]);
  }
  places.forEach((place, row) => {
    try {
      writeSheet(setup, row, fighters[place], rules);
      if (rules.system === "advanced") writeBody(setup, row, fighters[place], toRoll);
    } catch (error) {
      throw new Error(`Fighter ${place}: ${error.message}`);
    }
  });
  call("setup_sum_up", setup);
  return { setup, rules, places };
}

function sidesOf(fighters) {
  if (!Array.isArray(fighters)) throw new Error("A fight needs a list of `fighters`.");
  fighters.forEach((fighter, place) => {
    if (![0, 1].includes(fighter?.side)) throw new Error(`Fighter ${place} needs a \`side\`, 0 or 1.`);
    if (!fighter.cliches?.length || !fighter.cliches.every((cliche) => Number.isInteger(cliche?.dice))) {
      throw new Error(`Fighter ${place} needs \`cliches\`, each with a whole number of \`dice\`.`);
    }
  });
  const sides = [0, 1].map((side) => upTo(fighters.length).filter((place) => fighters[place].side === side));
  if (!sides.every((side) => side.length)) throw new Error("Each side needs a fighter.");
  whole(fighters.length, 2, DATA.limits.fighters, "The number of fighters");
  for (const side of sides) {
    const present = side.map((place) => fighters[place]).filter((fighter) => !fighter.fights_away);
    if (!present.length) throw new Error("Each side needs a fighter who is not `fights_away`.");
    whole(present.filter(isStanding).length, 0, DATA.limits.per_side, "The number of a side's fighters who stand at once");
  }
  return sides;
}

const isStanding = ({ cliches, health = 1 }) => health > 0 && cliches.every(({ dice }) => dice > 0);

function writeRules(codes, rules, roundsLeft) {
  for (const option of DATA.switches) codes[option] = codeOf(option, rules[option]);
  codes.zones = rules.system === "advanced" ? whole(rules.zones, 1, DATA.limits.zones, "`zones`") : 1;
  codes.round_limit = whole(rules.round_limit ?? roundsLeft ?? 0, 0, DATA.limits.rounds, "The number of rounds");
  const rests = [rules.recover].flat();
  for (const wave of upTo(DATA.limits.fighters)) {
    const rest = rests[wave] ?? rests.at(-1);
    // No cliché has as many dice as the greatest health, so that much restores either.
    codes.recover[wave] = rest === "all" ? DATA.limits.health : whole(rest, 0, DATA.limits.health, "`recover`");
  }
}

function writeSheet(setup, row, fighter, rules) {
  const { side, cliches, lucky_shots = 0, fights_away = 0, all_out = rules.all_out } = fighter;
  const sheet = setup.sheets[row];
  sheet.side = side;
  sheet.wave = whole(fights_away, 0, side ? DATA.limits.fighters : 0, "`fights_away`");
  sheet.all_out = codeOf("all_out", all_out);
  sheet.lucky = whole(lucky_shots, 0, DATA.limits.lucky_shots, "`lucky_shots`");
  sheet.n_cliches = whole(cliches.length, 1, DATA.limits.cliches, "The number of clichés");
  sheet.contributes = whole(fighter.contributed ?? 0, 0, cliches.length - 1, "`contributed`");
  const isNamedIn = (names = []) => names.some((name) => name.toLowerCase() === `${fighter.name}`.toLowerCase());
  sheet.protected = isNamedIn(DATA.purposes[rules.system]?.protected);
  sheet.hunted = isNamedIn(DATA.purposes[rules.system]?.hunted);
  sheet.max_health = 1;
  sheet.health = cliches.every(({ dice }) => dice > 0);
  cliches.forEach((cliche, place) => writeCliche(sheet.cliches[place], cliche));
  if (onOrOff(fighter.leader, "leader")) {
    if (setup.formed[side]) throw new Error("Its side has a `leader` already.");
    call("setup_make_leader", setup, row);
  }
}

function writeCliche(record, { dice, rating = dice, sides = 6, bonus_dice = 0, ...marks }) {
  record.dice = whole(dice, 0, DATA.limits.dice, "`dice`");
  record.rating = whole(rating, 0, DATA.limits.dice, "`rating`");
  record.sides = whole(sides, 2, DATA.limits.sides, "`sides`");
  record.bonus = whole(bonus_dice, 0, DATA.limits.bonus_dice, "`bonus_dice`");
  for (const mark of ["inappropriate", "double_pump", "without_tools"]) record[mark] = onOrOff(marks[mark], mark);
}

function writeBody(setup, row, fighter, toRoll) {
  const { weapons = [], items = [], in_hand = null, zone = 0, initiative = {} } = fighter;
  const health = fighter.health ?? fighter.max_health ?? USUAL_HEALTH;
  const sheet = setup.sheets[row];
  sheet.max_health = whole(fighter.max_health ?? Math.max(health, USUAL_HEALTH), 1, DATA.limits.health, "`max_health`");
  sheet.health = whole(Math.max(0, health), 0, sheet.max_health, "`health`");
  sheet.zone = whole(zone, 0, setup.rules.zones - 1, "`zone`");
  sheet.fast_dice = whole(initiative.dice ?? 1, 1, DATA.limits.dice, "The dice for initiative");
  sheet.fast_sides = whole(initiative.sides ?? 6, 2, DATA.limits.sides, "The sides for initiative");
  sheet.n_weapons = 1 + whole(weapons.length, 0, DATA.limits.weapons, "The number of weapons");
  sheet.n_items = whole(items.length, 0, DATA.limits.items, "The number of items");
  if (in_hand !== null && !upTo(weapons.length).includes(in_hand)) throw new Error("`in_hand` must be a place in its `weapons`, or null.");
  sheet.hand = gearSlotOf(in_hand);

  writeGear(sheet.gear[DATA.codes.BARE_HANDS], DATA.unarmed, toRoll);
  for (const { slot, amount, reach = 0, uses } of gearOf(fighter)) {
    writeGear(sheet.gear[slot], amount, toRoll);
    sheet.gear[slot].reach = Math.min(whole(reach, 0, Infinity, "`reach`"), DATA.limits.zones);
    if (uses === undefined) continue; // the record's 0 then means that it never runs out
    sheet.gear[slot].uses = Math.max(1, whole(uses, 0, DATA.limits.uses, "`uses`"));
    sheet.gear[slot].spent = uses === 0;
  }
}

/** A fighter's weapons and items, each with its gear `slot`. */
export function gearOf({ weapons = [], items = [] }) {
  return [
    ...weapons.map(({ name, damage, reach, uses }, i) => ({ slot: gearSlotOf(i), name, amount: damage, reach, uses: uses ?? undefined })),
    ...items.map(({ name, heals, uses = 1 }, i) => ({ slot: DATA.codes.FIRST_ITEM + i, name, amount: heals, uses })),
  ];
}
