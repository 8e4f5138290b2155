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

  get over() {
    return this.#loaded().state.phase === DATA.codes.OVER;
  }

  /** Once it is over: 1 if side 0 won, 0 if it lost, and a half if both fell. */
  get score() {
    return this.over ? this.#loaded().state.result / DATA.codes.WIN : null;
  }

  /** The side that has a move to make, or null if dice are next or the fight is over. */
  get side() {
    return questionOf(this.#loaded()) ? this.#loaded().state.side : null;
  }

  /** How the fight stands, in the form that `choose` takes. It is a copy. */
  get state() {
    return stateOf(this.#loaded(), this.#opening);
  }

  get moves() {
    return this.side === null ? [] : movesOf(this.#loaded()).moves;
  }

  /** What has to be rolled next, or null. */
  get dice() {
    return rollWanted(this.#loaded(), this.#opening.fighters);
  }

  label(move) {
    return labelOf(this.state, anObject(move, "A move", MOVE_KEYS));
  }

  rate(style = {}) {
    return rated(this.#decision(), style);
  }

  choose(style = {}) {
    return drawn(this.rate(style), style.random);
  }

  /** Make one of the `moves`, and return what happened. */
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

  /** Roll the `dice`, or take the game's own `faces`, `amount` or `order`. Returns what happened. */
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

  /** Plain JSON data for `restore`: the opening, and each step since. */
  save() {
    return copyOf({ ...SAVED, opening: this.#opening, steps: this.#steps });
  }
}
