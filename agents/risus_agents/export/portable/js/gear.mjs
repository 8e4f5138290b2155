// ---- What a weapon deals or an item heals: a mean, a size such as "large", or dice such as "2d6+1" ----

import { DATA } from "./data.mjs";
import { sum, upTo, whole } from "./helpers.mjs";

const TERM = /([+-])(?:(\d*)d(\d+)|(\d+))/g;
const ROUNDING = 0.01; // of a mean, as people write it

/** The `groups` of dice, each a count and its sides, and the `bonus`. */
function parsedDice(text) {
  const expression = (DATA.sizes[text] ?? text).replaceAll(" ", "").replace(/^(?![+-])/, "+");
  if (expression.replace(TERM, "")) throw new Error(`"${text}" is neither a size nor dice such as 2d6+1.`);
  const groups = [];
  let bonus = 0;
  for (const [, sign, count, sides, number] of expression.matchAll(TERM)) {
    if (!sides) bonus += Number(sign + number);
    else groups.push([Number(sign + 1) * whole(Number(count || 1), 1, DATA.limits.dice, "A number of dice"), Number(sides)]);
  }
  for (const [, sides] of groups) whole(sides, 2, DATA.limits.sides, "The sides of a die");
  whole(groups.length, 0, DATA.limits.dice_terms, "The number of groups of dice");
  return { groups, bonus: whole(bonus, -DATA.limits.health, DATA.limits.health, "A bonus") };
}

/** A negative roll counts as 0. */
function meanOf({ groups, bonus }) {
  let chances = new Map([[bonus, 1]]); // by total
  for (const [count, sides] of groups) {
    for (let die = 0; die < Math.abs(count); die++) chances = withAnotherDie(chances, Math.sign(count), sides);
  }
  return sum([...chances], ([total, chance]) => Math.max(0, total) * chance);
}

function withAnotherDie(chances, sign, sides) {
  const next = new Map();
  for (const [total, chance] of chances) {
    for (const face of upTo(sides)) {
      const reached = total + sign * (face + 1);
      next.set(reached, (next.get(reached) ?? 0) + chance / sides);
    }
  }
  return next;
}

const SIZES_WITH_MEANS = Object.values(DATA.sizes).map((dice) => [dice, meanOf(parsedDice(dice))]);

/** The dice for an amount: those given, those of the size that has this mean, or else a fixed whole number. */
export function diceFor(amount) {
  if (typeof amount === "string") return DATA.sizes[amount] ?? amount;
  const [size] = SIZES_WITH_MEANS.find(([, mean]) => Math.abs(mean - amount) < ROUNDING) ?? [];
  if (size || Number.isInteger(amount)) return size ?? String(amount);
  throw new Error(`No size has a mean of ${amount}. To roll it, give its dice instead, such as "1d8".`);
}

/** Fill in the engine's record of a weapon or an item. Unless it is `toRoll`, any mean will do. */
export function writeGear(gear, amount, toRoll) {
  if (typeof amount !== "string" && !(Number.isFinite(amount) && amount >= 0)) {
    throw new Error("A weapon's `damage` and what an item `heals` are dice such as \"1d6\", or means such as 3.5.");
  }
  gear.mean = typeof amount === "string" ? meanOf(parsedDice(amount)) : amount;
  if (!toRoll) return;
  const { groups, bonus } = parsedDice(diceFor(amount));
  gear.bonus = bonus;
  groups.forEach(([count, sides], term) => {
    gear.counts[term] = count;
    gear.sides[term] = sides;
  });
}
