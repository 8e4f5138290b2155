// ---- From a game's state to the engine's records ----
// "Records" are a `setup` and a `state` in the engine's memory, with the `rules` and the `places` of `setupOf`.

import { DATA } from "./data.mjs";
import { allocate, call, clearMemory } from "./engine.mjs";
import { anObject, lookUp, onOrOff, upTo, whole } from "./helpers.mjs";
import { setupOf } from "./sheets.mjs";

const OPENING_KEYS = ["fighters", "rules", "aggressor", "rounds_left", "seed", "teams", "first"];

/** The records of a fight that is about to begin. */
export function openingOf(given) {
  if ("me" in given) throw new Error("A fight cannot start from a question. To go on with one, use `save` and `restore`.");
  anObject(given, "What `start` is given", OPENING_KEYS);
  clearMemory();
  const records = setupOf({ ...given, fighters: placedOnTheGround(given) }, true);
  if (given.first !== undefined) {
    whole(given.first, 0, given.fighters.length - 1, "`first`");
    if (given.fighters[given.first].fights_away) throw new Error("`first` must be a fighter of the first fight.");
    records.setup.first = records.places.indexOf(given.first);
  }
  return { ...records, state: openedState(records, given) };
}

/** Unless somebody has a zone, the sides start at opposite ends. */
function placedOnTheGround({ fighters, rules = {}, aggressor = 0 }) {
  if (rules?.system !== "advanced" || !Array.isArray(fighters) || fighters.some((each) => each?.zone !== undefined)) return fighters;
  return fighters.map((fighter) => ({ ...fighter, zone: fighter?.side === aggressor ? 0 : (rules.zones ?? 1) - 1 }));
}

/** Let the engine bring the fighters on, and then put in what has happened to them since. */
function openedState({ setup, places }, { fighters, rounds_left }) {
  const state = allocate("State");
  call("steps_begin", setup, state);
  call("turns_pass_phase", setup, state); // the first phase needs no choice: it copies each sheet into the state
  if (rounds_left) state.rounds_left = whole(rounds_left, 1, DATA.limits.rounds, "`rounds_left`");
  places.forEach((place, row) => {
    const given = fighters[place];
    const fighter = state.fighters[row];
    for (const flag of ["acted", "doubled", "dodging"]) fighter[flag] = onOrOff(given[flag], flag);
  });
  return state;
}

/** The records of a state in which somebody is asked a question. */
export function decisionOf(given) {
  const { fighters, me, question = "turn" } = anObject(given, "A state");
  if (!upTo(fighters?.length).includes(me)) throw new Error("A state needs `fighters`, and `me`, which is a place in that list.");
  clearMemory();
  const records = setupOf(given, false);
  const { setup, places } = records;
  const state = openedState(records, given);
  const side = fighters[me].side;
  const row = state.teamed[side] ? state.leader[side] : places.indexOf(me);
  state.side = side;
  state.phase = lookUp(DATA.phases, question, "question");
  state.who[DATA.codes.ATTACKER] = row;
  places.forEach((_, each) => (state.fighters[each].contributed = setup.sheets[each].contributes));

  if (question === "turn") poseTurn(state, row, setup);
  if (question === "defend") poseDefence(state, row, given, places);
  if (question === "blow") poseBlow(state, given.hits);
  if (["blow", "regroup"].includes(question) && !state.teamed[side]) {
    throw new Error(`There is no move for the question "${question}". Does the side have a team?`);
  }
  return { ...records, state };
}

function poseTurn(state, row, setup) {
  const [foesStanding] = call("fighters_count_standing", setup, state, 1 - state.side);
  if (!foesStanding || !state.fighters[row].health) throw new Error("For a turn, `me` and a foe must both be standing.");
  state.fighters[row].acted = true; // the engine marks a turn as taken when it begins
}

function poseDefence(state, row, { fighters, me, attack }, places) {
  const { ATTACKER, DEFENDER } = DATA.codes;
  const cliche = Number.isInteger(attack?.by) && fighters[attack.by]?.cliches[attack.cliche];
  if (!cliche) throw new Error("To defend, a state needs `attack`, with `by` and `cliche`.");
  const attacker = places.indexOf(attack.by);
  if (fighters[attack.by].side === fighters[me].side || !state.fighters[attacker].health || !state.fighters[row].health) {
    throw new Error("To defend, `me` and the attacker must both be standing, on opposite sides.");
  }
  state.role = DEFENDER; // the role of whoever is asked
  state.who[DEFENDER] = row;
  state.who[ATTACKER] = attacker;
  state.fighters[attacker].acted = true;
  state.cliche[ATTACKER] = attack.cliche;
  state.all_out = onOrOff(attack.all_out, "all_out");
  state.pump[ATTACKER] = whole(attack.pump ?? 0, 0, cliche.dice, "The attack's `pump`");
  state.lucky[ATTACKER] = onOrOff(attack.lucky_shot, "lucky_shot");
}

function poseBlow(state, hits) {
  if (!hits?.count) throw new Error("For a blow, a state needs `hits`, with a `count`.");
  state.hits[state.role] = whole(hits.count, 1, DATA.limits.hits, "The `count` of hits");
  state.hits[1 - state.role] = whole(hits.on_foe ?? 0, 0, DATA.limits.hits, "The hits `on_foe`");
  state.spilling = onOrOff(hits.spill, "spill");
}
