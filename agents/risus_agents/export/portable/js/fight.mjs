// ---- A fight that runs on the compiled rules ----

import { DATA } from "./data.mjs";
import { allocate, call, copyOfMemory, restoreMemory } from "./engine.mjs";
import { anObject, copyOf, whole } from "./helpers.mjs";
import { movesOf } from "./moves.mjs";
import { openingOf } from "./reading.mjs";
import { makeRoll, rollWanted } from "./rolling.mjs";
import { changesBetween, questionOf, stateOf } from "./telling.mjs";
import { drawn, rated } from "./weighing.mjs";
import { labelOf, textOf } from "./words.mjs";

export const SAVED = { format: "risus-gym-fight", version: 1 };

const PLAINLY = { all_out: false, pump: 0, lucky_shot: false }; // what a move may leave out
const MOVE_KEYS = ["action", "target", "cliche", "all_out", "pump", "lucky_shot", "weapon", "item", "fighter"];

function isSameMove(legal, given) {
  const full = { ...PLAINLY, ...given };
  return Object.keys(legal).every((key) => legal[key] === full[key]);
}

export class Fight {
  #opening;
  #steps = [];
  #records;
  #memory; // all fights share the engine's, so each keeps a copy of its own records

  constructor(opening) {
    this.#opening = copyOf(opening);
    const records = { ...openingOf(this.#opening), roller: allocate("Roller") };
    records.roller.dice.seed = whole(opening.seed, 0, Number.MAX_SAFE_INTEGER, "`seed`");
    call("turns_proceed", records.setup, records.state);
    this.#records = records;
    this.#memory = copyOfMemory();
  }

  #loaded() {
    restoreMemory(this.#memory);
    return this.#records;
  }

  #decision() {
    if (this.side === null) throw new Error(`Nobody has a move to make: ${this.over ? "the fight is over" : "dice are next"}.`);
    return this.#loaded();
  }

  /** Whether it has ended. */
  get over() {
    return this.#loaded().state.phase === DATA.codes.OVER;
  }

  /** Once it is over: 1 if side 0 won, 0 if it lost, and a half if both fell. If the rounds run out, the aggressor has lost. */
  get score() {
    return this.over ? this.#loaded().state.result / DATA.codes.WIN : null;
  }

  /** The side that has a move to make, or null if dice are next or the fight is over. */
  get side() {
    return questionOf(this.#loaded()) ? this.#loaded().state.side : null;
  }

  /** A copy of how the fight stands, in the form that `choose` takes. Your own keys are kept, and each fighter has `standing`. */
  get state() {
    return stateOf(this.#loaded(), this.#opening);
  }

  /**
   * The legal moves, of which there may be just one. Each has an `action`.
   *
   * Questions:
   *     turn: "attack", with `target`, `cliche`, `all_out`, `pump` and `lucky_shot`. In advanced combat also "draw" with a
   *         `weapon`, "use" with an `item`, "advance", "retreat", "dodge" and "wait".
   *     defend: "defend", with `cliche`, `pump` and `lucky_shot`.
   *     form: "team_up" or "fight_apart".
   *     contribute: "contribute", with a `cliche`. It is asked of each member in turn.
   *     lead: "lead", with a `fighter`.
   *     blow: "assign" or "volunteer", with the `fighter` who takes a team's hits.
   *     regroup: "stay_together", "disband", or "drop_out" with a `fighter`.
   */
  get moves() {
    return this.side === null ? [] : movesOf(this.#loaded()).moves;
  }

  /**
   * What has to be rolled next, or null. Its `roll` says which kind.
   *
   * Rolls:
   *     exchange: it has `all_out`, and the attacker's and the defender's `pools`. Each has its `fighter`, `dice`, `sides` and
   *         `helper_dice`.
   *     damage, heal: it has the `fighter` who rolls, the `target`, and `dice` such as "1d6+2".
   *     initiative: it has a pool for each fighter.
   */
  get dice() {
    return rollWanted(this.#loaded(), this.#opening.fighters);
  }

  /** `label(move)` gives a move in words. */
  label(move) {
    return labelOf(this.state, anObject(move, "A move", MOVE_KEYS));
  }

  /** `rate(style)` gives the NPC's rating of each move, as the module's own `rate` does. */
  rate(style = {}) {
    return rated(this.#decision(), style);
  }

  /** `choose(style)` gives the NPC's move, without making it. */
  choose(style = {}) {
    return drawn(this.rate(style), style.random);
  }

  /**
   * `play(move)` makes one of the `moves`, which may leave out `all_out`, `pump` and `lucky_shot`, and returns an event.
   *
   * An event has the `move`, a `text` in English, and a list of `changes`. Each change has a `fighter`, `what` changed ("dice",
   * "health" or "standing"), `from`, `to`, and for dice the `cliche`.
   */
  play(move) {
    anObject(move, "A move", MOVE_KEYS);
    const before = this.state;
    const records = this.#decision();
    const { moves, lastStates, lastChoices } = movesOf(records);
    const place = moves.findIndex((legal) => isSameMove(legal, move));
    if (place < 0) throw new Error(`That is not one of the legal moves: ${JSON.stringify(move)}.`);
    call("records_copy_state", records.setup, records.state, lastStates[place]);
    call("steps_apply_choice", records.setup, records.state, lastChoices[place]);
    call("turns_proceed", records.setup, records.state);
    return this.#finish(before, { move: moves[place] }, { move: moves[place] });
  }

  /**
   * `roll()` rolls the `dice`, and returns an event. To use your game's own dice, pass their result.
   *
   * Your own dice:
   *     faces: for an exchange, a list for each pool, as in `[[6, 2, 1], [4, 4]]`. It has the fighter's own faces, then those of
   *         any dice that it throws again, and then a 6 for each six that a helper rolled.
   *     amount: for damage or healing.
   *     order: for initiative, the fighters in order, with any ties settled.
   *
   * In place of a move, the event has what `dice` had and how the dice fell. An exchange also has the `hits` on the attacker and on
   * the defender, how many of each pool's faces are helpers' `sixes`, and `again` if your faces tied and must be rolled again. A
   * team's hits change nothing until the move that places them.
   */
  roll(dice) {
    const wanted = this.dice;
    if (!wanted) throw new Error(`There is nothing to roll: ${this.over ? "the fight is over" : "a move is next"}.`);
    const before = this.state;
    const result = makeRoll(this.#loaded(), wanted, dice);
    return this.#finish(before, dice ? { dice } : {}, { ...wanted, ...result });
  }

  /** Keep what a step has done to the records. One that throws never gets here, and so changes nothing. */
  #finish(before, step, happened) {
    this.#memory = copyOfMemory().slice(0, this.#memory.length);
    this.#steps.push(copyOf(step));
    const event = { ...happened, changes: changesBetween(before, this.state) };
    return { ...event, text: textOf(before, event) };
  }

  /**
   * `save()` gives plain JSON data for `restore`, with the `format` "risus-gym-fight", at `version` 1.
   *
   * It holds the `opening` and each of the `steps` since. To undo a step, drop the last and restore.
   */
  save() {
    return copyOf({ ...SAVED, opening: this.#opening, steps: this.#steps });
  }
}
