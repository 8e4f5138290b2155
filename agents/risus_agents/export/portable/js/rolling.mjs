// ---- Rolls: what is wanted, and the result, from the engine's dice or from the game's ----

import { DATA } from "./data.mjs";
import { call, firstOf } from "./engine.mjs";
import { diceFor } from "./gear.mjs";
import { upTo, whole } from "./helpers.mjs";
import { gearOf } from "./sheets.mjs";

const ROLES = [DATA.codes.ATTACKER, DATA.codes.DEFENDER];

/** The roll that is next, or null. */
export function rollWanted({ setup, state, places }, fighters) {
  const roll = DATA.rolls[state.phase];
  if (!roll) return null;
  if (roll === "exchange") {
    const pools = ROLES.map((role) => {
      const [dice, sides, helper_dice] = call("pools_declared_pool", setup, state, role);
      return { fighter: places[state.who[role]], dice, sides, helper_dice };
    });
    return { roll, all_out: Boolean(state.all_out), pools };
  }
  if (roll === "initiative") {
    const rows = upTo(setup.n).filter((row) => state.fighters[row].health);
    return { roll, pools: rows.map((row) => ({ fighter: places[row], dice: setup.sheets[row].fast_dice, sides: setup.sheets[row].fast_sides })) };
  }
  const [row, slot] = call("harm_gear_to_roll", state);
  const { amount = DATA.unarmed } = gearOf(fighters[places[row]]).find((gear) => gear.slot === slot) ?? {};
  return { roll, fighter: places[row], target: places[roll === "heal" ? row : state.who[state.role]], dice: diceFor(amount) };
}

/** Make the roll that is `wanted` with the dice that are `given`, or else the engine's. Returns how they fell. */
export function makeRoll(records, wanted, given) {
  const { setup, state, roller, places } = records;
  const [first, second] = given ? numbersFrom(records, wanted, given) : call("faces_roll", setup, state, roller);
  let result = { amount: first };
  if (wanted.roll === "initiative") {
    result = { order: firstOf(state.order, setup.n).filter((row) => state.fighters[row].health).map((row) => places[row]) };
  }
  if (wanted.roll === "exchange") {
    const faces = ROLES.map((role) => facesOf(roller.rolled[role]));
    const sixes = ROLES.map((role) => roller.rolled[role].size - roller.rolled[role].own);
    result = { faces, sixes, hits: call("harm_counted_hits", setup, state, first, second).slice(0, 2), again: first + second === 0 };
  }
  if (!result.again) {
    call("steps_apply_roll", setup, state, first, second);
    call("turns_proceed", setup, state);
  }
  return result;
}

/** The two numbers of a roll that the game has made. */
function numbersFrom(records, wanted, { faces, amount, order }) {
  if (wanted.roll === "exchange") return scoredFaces(records, wanted.pools, faces);
  if (wanted.roll === "initiative") return takeOrder(records, wanted.pools, order);
  return [Math.max(0, whole(amount, -DATA.limits.amount, DATA.limits.amount, "The `amount`")), 0];
}

/** Each list has the fighter's own dice, then any that it throws again, and then a 6 for each six of its helpers. */
function scoredFaces({ setup, state, roller }, pools, faces) {
  if (faces?.length !== 2) throw new Error("An exchange takes `faces`: the attacker's list, and the defender's.");
  const scoring = call("scores_scoring_of", setup, state.all_out).slice(0, DATA.scoring_fields);
  for (const role of ROLES) {
    const { fighter, dice, sides, helper_dice } = pools[role];
    const rolled = roller.rolled[role];
    if (!(faces[role]?.length >= dice)) whole(faces[role]?.length, dice, dice + helper_dice, `The number of faces of fighter ${fighter}`);
    const given = [...faces[role]];
    Object.assign(rolled, { size: dice, own: dice, sides, extra: 0 });
    given.splice(0, dice).forEach((face, i) => (rolled.faces[i] = whole(face, 1, sides, "A face")));
    const diceAgain = () => (state.all_out ? 0 : call("faces_score_so_far", scoring, roller, role)[1]);
    for (let again = diceAgain(); again; again = diceAgain()) {
      if (given.length < again) throw new Error(`Fighter ${fighter} throws ${again} of its dice again. Add their faces.`);
      for (const face of given.splice(0, again)) rolled.again[rolled.extra++] = whole(face, 1, sides, "A face");
    }
    const needed = dice + rolled.extra;
    whole(faces[role].length, needed, needed + helper_dice, `The number of faces of fighter ${fighter}`);
    for (const face of given) rolled.faces[rolled.size++] = whole(face, 6, 6, "A helper's face");
  }
  return call("faces_score_faces", scoring, roller);
}

/** A pool's faces, in the order in which `scoredFaces` takes them. */
function facesOf({ faces, size, own, again, extra }) {
  const first = firstOf(faces, size);
  return [...first.slice(0, own), ...firstOf(again, extra), ...first.slice(own)];
}

function takeOrder({ state, places }, pools, order) {
  const rolling = pools.map(({ fighter }) => fighter);
  if (order?.length !== rolling.length || !rolling.every((fighter) => order.includes(fighter))) {
    throw new Error(`Initiative takes an \`order\` with each of these fighters once: ${rolling.join(", ")}.`);
  }
  const others = places.filter((place) => !order.includes(place));
  [...order, ...others].forEach((place, turn) => (state.order[turn] = places.indexOf(place)));
  return [0, 0];
}
