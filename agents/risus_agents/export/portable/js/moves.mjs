// ---- The legal moves of a decision, and what the network is told of them. The compiled code finds both ----

import { DATA } from "./data.mjs";
import { allocate, arrayOfOne, call, firstOf, floatsOf } from "./engine.mjs";
import { upTo } from "./helpers.mjs";
import { weaponIn } from "./sheets.mjs";

const STEPS_IN_A_MOVE = 3;

/** The engine's `Situations` for just one decision. Its arrays lie over the records. */
const situationsOf = ({ setup, state }) => [arrayOfOne(setup), allocate("Int64", 1), arrayOfOne(state)];

/** The plain `moves`, and the engine's `arrays` of them. */
export function movesOf(records) {
  const situations = situationsOf(records);
  const scratch = [allocate("State", STEPS_IN_A_MOVE), allocate("Int64", STEPS_IN_A_MOVE)];
  const roomFor = (count) => ["Int64", "Int64", "Int64", "State"].map((kind) => allocate(kind, count));
  const [count] = call("moves_list", situations, ...scratch, roomFor(0));
  if (!count) throw new Error("There is no move to make. Is the side that is asked still standing?");
  const arrays = roomFor(count);
  call("moves_list", situations, ...scratch, arrays);
  const [, , lastChoices, lastStates] = arrays;
  return { arrays, lastChoices, lastStates, moves: upTo(count).map((i) => plainMove(records, lastStates[i], lastChoices[i])) };
}

/** Given a move's last choice, and the state in which that is made. */
function plainMove({ setup, places }, state, choice) {
  const [action, subject, extra] = DATA.meanings[state.phase][choice];
  if (action === "boost") {
    const roll = { cliche: state.cliche[state.role], pump: subject, lucky_shot: extra };
    if (state.role === DATA.codes.DEFENDER) return { action: "defend", ...roll };
    return { action: "attack", target: places[state.who[DATA.codes.DEFENDER]], all_out: Boolean(state.all_out), ...roll };
  }
  if (action === "draw") return { action, weapon: weaponIn(subject) };
  if (action === "use") return { action, item: subject - DATA.codes.FIRST_ITEM };
  if (action === "contribute") return { action, cliche: subject };
  const namesAMember = ["lead", "assign", "volunteer", "drop_out"].includes(action);
  return namesAMember ? { action, fighter: places[setup.rows[state.side] + subject] } : { action };
}

export function inputsFor(records, { arrays, moves }) {
  const { n, most_cliches } = records.setup;
  const fight = allocate("FightFacts", 1);
  const fighters = allocate("FighterFacts", n);
  const cliches = allocate("ClicheFacts", n * most_cliches);
  const facts = allocate("MoveFacts", moves.length);
  const groupOf = allocate("Int64", n);
  const fighterOf = allocate("Int64", n * most_cliches);
  const [nFighters, nCliches] = call("facts_describe", situationsOf(records), arrays, [fight, fighters, cliches, facts, groupOf, fighterOf]);
  return {
    fight: firstOf(fight, 1).map(floatsOf),
    fighters: firstOf(fighters, nFighters).map(floatsOf),
    cliches: firstOf(cliches, nCliches).map(floatsOf),
    moves: firstOf(facts, moves.length).map(floatsOf),
    group_of: firstOf(groupOf, nFighters),
    fighter_of: firstOf(fighterOf, nCliches),
  };
}

/** What is taken off each move's score for putting the fight off. */
export function pricesFor(records, { arrays, moves }) {
  const prices = allocate("Float64", moves.length);
  call("agent_price", situationsOf(records), arrays, prices);
  return firstOf(prices, moves.length);
}

/** By move: whether it is to drop out, to disband, or to change to a weapon that is no better. */
export function drasticAmong({ setup }, { moves, lastStates, lastChoices }) {
  return moves.map((_, i) => call("drastic_is_drastic", setup, lastStates[i], lastChoices[i])[0] !== 0);
}
