// Combat in Risus: The Anything RPG, and an NPC that plays it. `risus export` wrote this, from Risus Gym.
// It joined the parts that this one imports into one file, which needs nothing else.
//
//   import { start } from "./npc.mjs";
//   const fighters = [{ side: 0, cliches: [{ dice: 4 }, { dice: 3 }] }, { side: 1, cliches: [{ dice: 3 }] }];
//   const fight = await start({ fighters });
//   while (!fight.over) console.log((fight.side === null ? fight.roll() : fight.play(fight.choose())).text);
//
// A game that keeps its own state needs only `choose`. The comment on each function and method lists its keys.

import { Fight, SAVED } from "./fight.mjs";
import { anObject } from "./helpers.mjs";
import { inputsFor, movesOf } from "./moves.mjs";
import { decisionOf } from "./reading.mjs";
import { drawn, rated } from "./weighing.mjs";

/**
 * `await start(opening)` gives a new fight. It takes `fighters`, `rules`, `aggressor` and `rounds_left` as `choose` does.
 *
 * It also takes:
 *     seed: a whole number. The same one gives the same dice. For the same moves by the NPC too, pass `choose` a `random`. Default:
 *         a random one.
 *     teams: for each side, whether it teams up: "may", "always" or "never". Default: both may.
 *     first: the fighter who has the first turn. Default: the aggressor's first, or by initiative.
 *
 * In advanced combat, a fighter's `initiative` has the `dice` and `sides` that it rolls for that, by default one d6. If no fighter
 * has a `zone`, the sides start at opposite ends. A side that has a `leader` starts as a team. In a gauntlet, the rule `recover` is
 * the rest between fights: a number, "all", or a list with one for each gap.
 *
 * A move or a roll that is not open throws an `Error` that says why, and changes nothing.
 */
async function start({ seed = Math.floor(Math.random() * 2 ** 32), ...opening } = {}) {
  return new Fight({ ...opening, seed });
}

/** `await restore(saved)` gives the fight that `save` was called on, with the same dice to come. */
async function restore(saved) {
  if (saved?.format !== SAVED.format) throw new Error("That is not a saved fight.");
  if (saved.version !== SAVED.version) throw new Error(`That fight has format version ${saved.version}. Export again.`);
  try {
    const fight = new Fight(anObject(saved.opening, "Its `opening`"));
    if (!Array.isArray(saved.steps)) throw new Error("It has no list of `steps`.");
    for (const step of saved.steps) {
      if (anObject(step, "A step").move) fight.play(step.move);
      else fight.roll(step.dice);
    }
    return fight;
  } catch (cause) {
    throw new Error(`That saved fight is damaged. ${cause.message}`, { cause });
  }
}

/**
 * `choose(state, style)` gives one move, for a game that keeps the state itself.
 *
 * Fighters, clichés, weapons and items are named by their places in their lists, counting from 0. Keys that are not listed here are
 * ignored. The limits of a scenario apply, such as 20 fighters and 30 dice in a cliché. A state that makes no sense throws an
 * `Error` that says why.
 *
 * A state has:
 *     fighters: both sides. The fallen may stay in the list.
 *     me: who decides. For a team's choice, any member.
 *     question: "turn", which is the default, or "defend". For a team, "form", "contribute", "lead", "blow" or "regroup". If a side
 *         may not team up, never ask it "form".
 *     attack: for "defend", its `by`, `cliche`, `all_out`, `pump` and `lucky_shot`. The attacker's dice and Lucky Shots are given
 *         as they were before that attack.
 *     hits: "blow" asks which member of a team takes its hits. Give their `count`, whether those that the member cannot pay will
 *         `spill` to another, and as `on_foe` any that the same roll dealt the other side.
 *     rules: any rule options, as in a scenario. For `round_limit`, give `rounds_left`.
 *     aggressor: the side that has to press the fight. Default: 0.
 *     rounds_left: with a round limit, counting this one.
 *
 * A fighter has:
 *     side: 0 or 1.
 *     cliches: its usable ones. Each has the `dice` that it has now, and may have `rating`, `sides`, `inappropriate`,
 *         `double_pump`, `bonus_dice` and `without_tools`. Count any brevet dice in `dice` and `rating`.
 *     name: for an NPC with an aim, the name that the aim knows it by.
 *     lucky_shots: how many are left.
 *     all_out: its own rule for going all-out. Default: the fight's.
 *     acted: whether it has had its turn this round.
 *     contributed, leader, doubled: in a team, the cliché that it brought, whether it leads, and whether it holds a doubled pool.
 *     fights_away: for a foe who is waiting in a gauntlet, 1 for the next fight.
 *     health, max_health, zone, dodging: in advanced combat. Default: 10, 10, 0 and false. Zones count from 0 at the aggressor's
 *         end.
 *     weapons, in_hand: each weapon has its `damage`, and may have a `reach` and `uses` left. `in_hand` is null for bare hands,
 *         which the list leaves out.
 *     items: each has the amount that it `heals`, and its `uses` left.
 *
 * An amount is dice such as "2d6+1", a size such as "large", or a mean that counts a negative roll as 0. The mean is 1.67 for a
 * small weapon, 3.5 for a medium one, 5.5 for a large one and 6.5 for a very large one. `start` has to roll the dice, so it takes a
 * number only if it is one of those means, or is whole and so needs no roll.
 *
 * A style has:
 *     level: "novice", "casual", "seasoned", "expert" or "perfect". The last is the default, and means the network's best move with
 *         no slips.
 *     temperament: "reckless", "cowardly" or "vicious", or several in one string, such as "reckless vicious".
 *     random: stands in for Math.random, so that a game can be replayed. It is called once for each move.
 */
function choose(state, style = {}) {
  return drawn(rate(state, style), style.random);
}

/**
 * `rate(state, style)` lists every legal `move`, with the network's `prospects`, the NPC's `preference`, and the `chance` of making
 * it. If your game forbids some moves, choose among the rest. The `prospects` are what the network expects of the move, starting
 * with its score from 0 to 1, and a point is 0.01 of that. The preferences come from these steps.
 *
 * - A move to disband, to drop out, or to draw a weapon that is no better in damage or in reach is ruled out, unless its score is a
 *   point above that of every move that is none of those. An NPC with an aim never makes one.
 * - The temperament turns the rest into preferences.
 * - With no round limit, each side's strongest fighter takes some points off a move that stalls. A state does not tell of earlier
 *   rounds, so that number rises only in a fight that this module runs itself.
 * - The level slips to a worse move by a softmax. Otherwise the NPC takes the cheapest move that is within 0.1 point of the best.
 */
function rate(state, style = {}) {
  return rated(decisionOf(state), style);
}

/** `describe(state)` gives the `moves`, and the `inputs` that the ONNX model of that `system` takes, with side 0's fighters first. */
function describe(state) {
  const decision = decisionOf(state);
  const listed = movesOf(decision);
  return { system: decision.rules.system, moves: listed.moves, inputs: inputsFor(decision, listed) };
}

export { start, restore, choose, rate, describe };
