// Combat in Risus: The Anything RPG, and an NPC that plays it. `risus export` wrote this, from Risus Gym.
// It needs nothing else.
//
//   import { start } from "./npc.mjs";
//   const fighters = [{ side: 0, cliches: [{ dice: 4 }, { dice: 3 }] }, { side: 1, cliches: [{ dice: 3 }] }];
//   const fight = await start({ fighters });
//   while (!fight.over) console.log((fight.side === null ? fight.roll() : fight.play(fight.choose())).text);
//
// A game that keeps its own state needs only `choose`. docs/export.md in Risus Gym lists every key and method.

import { Fight, SAVED } from "./fight.mjs";
import { anObject } from "./helpers.mjs";
import { inputsFor, movesOf } from "./moves.mjs";
import { decisionOf } from "./reading.mjs";
import { drawn, rated } from "./weighing.mjs";

/** A new fight. The same `seed` gives the same dice. */
async function start({ seed = Math.floor(Math.random() * 2 ** 32), ...opening } = {}) {
  return new Fight({ ...opening, seed });
}

/** The fight that `save` was called on, as it stood then. */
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

/** One move for a state. `random` stands in for Math.random, so that a game can be replayed. */
function choose(state, style = {}) {
  return drawn(rate(state, style), style.random);
}

/** Every legal move, with its `prospects`, the NPC's `preference` for it, and the `chance` of making it. */
function rate(state, style = {}) {
  return rated(decisionOf(state), style);
}

/** The moves, and the inputs that the ONNX model of that system takes. */
function describe(state) {
  const decision = decisionOf(state);
  const listed = movesOf(decision);
  return { system: decision.rules.system, moves: listed.moves, inputs: inputsFor(decision, listed) };
}

export { start, restore, choose, rate, describe };
