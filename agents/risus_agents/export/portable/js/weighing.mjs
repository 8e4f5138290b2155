// ---- Weighing the moves, with a table's sense ----

import { DATA } from "./data.mjs";
import { anObject, lookUp, sum, upTo } from "./helpers.mjs";
import { drasticAmong, inputsFor, movesOf, pricesFor } from "./moves.mjs";
import { run } from "./network.mjs";

/** What `rate` gives, for the records of a decision. */
export function rated(records, style) {
  const { level = "perfect", temperament = "" } = anObject(style, "A style");
  const temperature = lookUp({ ...DATA.levels, perfect: 0 }, level, "level");
  const tastes = (temperament.match(/[^\s,+_-]+/g) ?? []).map((name) => lookUp(DATA.temperaments, name, "temperament"));
  const listed = movesOf(records);
  const prospects = run(records.rules.system, inputsFor(records, listed));
  const isOpen = openAmong(drasticAmong(records, listed), prospects, records.rules.system in DATA.purposes);
  const wanted = preferences(isOpen, prospects, pricesFor(records, listed), tastes);
  const chances = chancesOf(wanted, thrift(prospects), temperature);
  return listed.moves.map((move, i) => ({ move, prospects: prospects[i], preference: wanted[i], chance: chances[i] }));
}

/** One of some rated moves, by its chance. */
export function drawn(ratings, random = Math.random) {
  let left = random();
  return (ratings.find(({ chance }) => (left -= chance) < 0) ?? ratings.findLast(({ chance }) => chance > 0)).move;
}

/** A drastic move is ruled out if it gains too little, and always for an NPC that was trained for an aim. */
function openAmong(isDrastic, prospects, hasAim) {
  const mildest = Math.max(...prospects.filter((_, i) => !isDrastic[i]).map(([score]) => score));
  return prospects.map(([score], i) => !isDrastic[i] || (!hasAim && score >= mildest + DATA.sense.drastic_gain));
}

/** How much each move is wanted, on the scale of a score. One that is ruled out has -Infinity. */
function preferences(isOpen, prospects, prices, tastes) {
  const [haste, caution, malice] = ["haste", "caution", "malice"].map((key) => sum(tastes, (taste) => taste[key]));
  const shortest = Math.min(...prospects.filter((_, i) => isOpen[i]).map(([, length]) => length));
  return prospects.map(([score, length, kept, felled], i) => {
    if (!isOpen[i]) return -Infinity;
    const wanted = score * Math.exp(-haste * (length - shortest)) + caution * kept + malice * felled;
    return wanted / (1 + caution + malice) - prices[i];
  });
}

/** How little each move costs the side, and then how soon it ends the fight, in proportion to its score. */
function thrift(prospects) {
  return prospects.map(([score, length, kept]) => score * Math.exp(kept - DATA.sense.delay_cost * length));
}

/** A slip is a real mistake. Whenever the NPC gets near enough to the best, it takes the thriftiest such move. */
function chancesOf(wanted, thrifty, temperature) {
  const most = Math.max(...wanted);
  const near = upTo(wanted.length).filter((i) => wanted[i] >= most - DATA.sense.near_enough);
  const thriftiest = Math.max(...near.map((i) => thrifty[i]));
  const favourite = near.find((i) => thrifty[i] >= thriftiest * (1 - DATA.sense.equal_thrift));
  const weights = wanted.map((each) => (temperature ? Math.exp((each - most) / temperature) : +(each === most)));
  const total = sum(weights, (weight) => weight);
  const chances = weights.map((weight, i) => (near.includes(i) ? 0 : weight / total));
  chances[favourite] = 1 - sum(chances, (chance) => chance);
  return chances;
}
