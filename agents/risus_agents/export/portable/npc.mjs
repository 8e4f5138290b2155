// An NPC for combat in Risus: The Anything RPG, written by `risus export` from Risus Gym. It needs nothing else.
//
//   import { choose } from "./npc.mjs";
//   const fighters = [{ side: 0, cliches: [{ dice: 4 }, { dice: 3 }] }, { side: 1, cliches: [{ dice: 3 }] }];
//   choose({ fighters, me: 1 }, { level: "casual", temperament: "reckless" });
//   // { action: "attack", target: 0, all_out: true, cliche: 0, pump: 0, lucky_shot: false }
//
// Your game rolls the dice and applies the results. docs/export.md in Risus Gym lists every key of a state and a move.

/** One move. `random` stands in for Math.random, so that a game can be replayed. */
export function choose(state, { level, temperament, random = Math.random } = {}) {
  const rated = rate(state, { level, temperament });
  let left = random();
  return (rated.find(({ chance }) => (left -= chance) < 0) ?? rated.findLast(({ chance }) => chance > 0)).move;
}

/** Every legal move, with its `prospects`, the NPC's `preference` for it, and the `chance` of making it. */
export function rate(state, { level = "perfect", temperament = "" } = {}) {
  const temperature = lookUp({ ...DATA.levels, perfect: 0 }, level, "level");
  const tastes = (temperament.match(/[^\s,+_-]+/g) ?? []).map((name) => lookUp(DATA.temperaments, name, "temperament"));
  const { system, moves, inputs } = describe(state);
  const prospects = run(system, inputs);
  const wanted = preferences(read(state), moves, prospects, tastes);
  const chances = chancesOf(wanted, thrift(prospects), temperature);
  return moves.map((move, i) => ({ move, prospects: prospects[i], preference: wanted[i], chance: chances[i] }));
}

/** The moves, and the inputs that the ONNX model of that system takes. */
export function describe(state) {
  const fight = read(state);
  const moves = lookUp(MOVES, fight.question, "question")(fight);
  if (!moves.length) throw new Error(`There is no move for the question "${fight.question}". Does the side have a team?`);
  const present = fight.fighters.filter((fighter) => fighter.standing || fighter.fights_away);
  const row = (table, facts) => DATA.columns[table].map((name) => +(name.split(".").reduce((at, key) => at?.[key], facts) ?? 0));
  const foeOf = (fighter) => frontRoll(fight, 1 - fighter.side);
  const inputs = {
    fight: [row("fight", fightFacts(fight))],
    fighters: present.map((fighter) => row("fighters", fighterFacts(fight, fighter, foeOf(fighter)))),
    cliches: present.flatMap((fighter) => fighter.cliches.map((_, c) => row("cliches", clicheFacts(fight, fighter, c, foeOf(fighter))))),
    moves: moves.map((move) => row("moves", moveFacts(fight, move))),
    group_of: present.map((fighter) => fighter.fights_away ? 4 : 2 * (fighter.side !== fight.me.side) + (fighter !== front(fight, fighter.side))),
    fighter_of: present.flatMap((fighter, place) => fighter.cliches.map(() => place)),
  };
  return { system: fight.rules.system, moves, inputs };
}

const sum = (list, worth) => list.reduce((total, each) => total + worth(each), 0);
const upTo = (count) => Array.from({ length: count }, (_, i) => i);
const highest = (list, worth) => list.reduce((best, each) => (worth(each) > worth(best) ? each : best));

function lookUp(table, name, kind) {
  if (!Object.hasOwn(table, name)) throw new Error(`There is no ${kind} "${name}". Choose from: ${Object.keys(table).join(", ")}.`);
  return table[name];
}

// ---- Weighing the moves, with a table's sense ----

const isDrastic = ({ action }) => action === "disband" || action === "drop_out";

/** How much each move is wanted, on the scale of a score. A drastic one that gains too little has -Infinity. */
function preferences(fight, moves, prospects, tastes) {
  const [haste, caution, malice] = ["haste", "caution", "malice"].map((key) => sum(tastes, (taste) => taste[key]));
  const mildest = Math.max(...prospects.filter((_, i) => !isDrastic(moves[i])).map(([score]) => score));
  const isOpen = moves.map((move, i) => !isDrastic(move) || prospects[i][0] >= mildest + DATA.sense.drastic_gain);
  const shortest = Math.min(...prospects.filter((_, i) => isOpen[i]).map(([, length]) => length));
  return prospects.map(([score, length, kept, felled], i) => {
    if (!isOpen[i]) return -Infinity;
    const wanted = score * Math.exp(-haste * (length - shortest)) + caution * kept + malice * felled;
    return wanted / (1 + caution + malice) - priceOf(fight, moves[i]);
  });
}

/** A lone aggressor gains nothing by waiting or dodging: if its foes wait too, the position repeats. */
function priceOf(fight, move) {
  if (!isStalling(fight, move)) return 0;
  const isAlone = fight.me.side === fight.aggressor && standing(fight, fight.me.side).length === 1;
  return isAlone && ["wait", "dodge"].includes(move.action) ? DATA.sense.repeating_price : DATA.sense.stalling_price;
}

/** To wait or to dodge often loses next to nothing, so a side's strongest fighter pays a price for putting the fight off. */
function isStalling(fight, { action, weapon }) {
  const { me } = fight;
  if (fight.rounds_left || me !== strongest(fight, me.side)) return false;
  if (me.side !== fight.aggressor) return action === "dodge";
  if (action !== "draw") return ["wait", "dodge", "retreat"].includes(action);
  const { damage, reach } = weaponOf(me, weapon);
  return damage < me.held.damage || (damage === me.held.damage && reach <= me.held.reach);
}

/** How little each move costs the side, and then how soon it ends the fight, in proportion to its score. */
function thrift(prospects) {
  const worth = prospects.map(([, length, kept]) => kept - DATA.sense.delay_cost * length);
  const most = Math.max(...worth);
  return prospects.map(([score], i) => score * Math.exp(worth[i] - most));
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

// ---- The state, with its defaults filled in ----

const BARE_HANDS = { damage: 1, reach: 0 };

function read({ rules: given = {}, fighters: listed, me, question = "turn", aggressor = 0, rounds_left, attack, hits }) {
  for (const key of Object.keys(given)) lookUp(DATA.rules, key, "rule");
  const rules = { ...DATA.rules, ...given };
  const advanced = rules.system === "advanced";
  if (!listed?.[me]) throw new Error("A state needs `fighters`, and `me`, which is a place in that list.");
  if (question === "defend" && !listed[attack?.by]?.cliches?.[attack.cliche]) throw new Error("To defend, a state needs `attack`, with `by` and `cliche`.");
  if (question === "blow" && !hits?.count) throw new Error("For a blow, a state needs `hits`, with a `count`.");
  const fighters = listed.map((each, index) => readFighter(each, index, rules));
  const sides = [0, 1].map((side) => fighters.filter((fighter) => fighter.side === side));
  if (!sides.every((side) => side.length)) throw new Error("Each side needs a fighter.");
  const fight = { rules, advanced, fighters, sides, question, aggressor, rounds_left, hits: question === "blow" ? hits : {} };
  fight.zones = advanced ? rules.zones : 1;
  fight.recover = rules.recover === "all" ? Infinity : rules.recover;
  fight.me = leader(fight, fighters[me].side) ?? fighters[me];
  if (question === "defend") fight.attack = { pump: 0, ...attack, by: fighters[attack.by] };
  if (question === "defend" || question === "turn") (fight.attack?.by ?? fight.me).acted = true;
  return fight;
}

function readFighter(given, index, rules) {
  if (![0, 1].includes(given.side)) throw new Error(`Fighter ${index} needs a \`side\`, 0 or 1.`);
  if (!given.cliches?.length || !given.cliches.every(({ dice }) => Number.isInteger(dice) && dice >= 0)) {
    throw new Error(`Fighter ${index} needs \`cliches\`, each with a whole number of \`dice\`.`);
  }
  const advanced = rules.system === "advanced";
  const fighter = { all_out: rules.all_out, lucky_shots: 0, fights_away: 0, zone: 0, in_hand: null, ...given, index };
  fighter.cliches = given.cliches.map((cliche) => ({ rating: cliche.dice, sides: 6, bonus_dice: 0, ...cliche }));
  fighter.health = advanced ? given.health ?? given.max_health ?? 10 : +fighter.cliches.every(({ dice }) => dice > 0);
  fighter.max_health ??= Math.max(fighter.health, 10);
  fighter.standing = fighter.health > 0 && !fighter.fights_away;
  fighter.weapons = (given.weapons ?? []).map((weapon) => ({ reach: 0, ...weapon }));
  fighter.items = (given.items ?? []).map((item) => ({ uses: 1, ...item }));
  if (![...fighter.weapons.map(({ damage }) => damage), ...fighter.items.map(({ heals }) => heals)].every(Number.isFinite)) {
    throw new Error(`Fighter ${index}: a weapon's \`damage\` and what an item \`heals\` are mean amounts, such as 3.5 for 1d6.`);
  }
  fighter.held = weaponOf(fighter, fighter.in_hand);
  return fighter;
}

const weaponOf = (fighter, place) => fighter.weapons[place] ?? BARE_HANDS;
const standing = (fight, side) => fight.sides[side].filter((fighter) => fighter.standing);
const leader = (fight, side) => fight.sides[side].find((fighter) => fighter.leader);
const inTeam = (fight, fighter) => !!leader(fight, fighter.side) && !fighter.fights_away;
const distance = (one, other) => Math.abs(one.zone - other.zone);
const gapOf = (fight, fighter) => Math.min(fight.zones - 1, ...standing(fight, 1 - fighter.side).map((foe) => distance(fighter, foe)));
const roomBehind = (fight, fighter) => (fighter.side === fight.aggressor ? fighter.zone : fight.zones - 1 - fighter.zone);
const broughtDice = (member) => member.cliches[member.contributed]?.dice ?? 0;

// ---- The moves to choose among, by question ----

const members = (fight) => standing(fight, fight.me.side).filter(broughtDice);
const MOVES = {
  turn: (fight) => [...attacks(fight), ...(fight.advanced ? otherActions(fight) : [])],
  defend: (fight) => rolls(fight, [{}]).map((roll) => ({ action: "defend", ...roll })),
  form: () => [{ action: "team_up" }, { action: "fight_apart" }],
  contribute: ({ me }) => me.cliches.map((_, cliche) => ({ action: "contribute", cliche })),
  lead: (fight) => members(fight)
    .filter((member) => broughtDice(member) === Math.max(...members(fight).map(broughtDice)))
    .map(({ index }) => ({ action: "lead", fighter: index })),
  blow: (fight) => members(fight).flatMap((member) => {
    const mayVolunteer = (!fight.hits.spill || broughtDice(member) >= fight.hits.count) && members(fight).length > 1;
    return (mayVolunteer ? ["assign", "volunteer"] : ["assign"]).map((action) => ({ action, fighter: member.index }));
  }),
  regroup: (fight) => [{ action: "stay_together" }, { action: "disband" }, ...members(fight).map(({ index }) => ({ action: "drop_out", fighter: index }))],
};

function rolls({ me, rules }, ways) {
  return (me.leader ? [me.contributed] : upTo(me.cliches.length)).flatMap((cliche) => ways.flatMap((way) =>
    upTo(rules.pumps ? me.cliches[cliche].dice : 1).flatMap((pump) =>
      (me.lucky_shots ? [false, true] : [false]).map((lucky_shot) => ({ ...way, cliche, pump, lucky_shot })))));
}

function attacks(fight) {
  const { me } = fight;
  const ways = lookUp({ attacker: [false, true], never: [false], always: [true] }, me.all_out, "all_out rule").map((all_out) => ({ all_out }));
  const targets = standing(fight, 1 - me.side).filter((foe) => (inTeam(fight, foe) ? foe.leader : distance(me, foe) <= me.held.reach));
  if (!standing(fight, 1 - me.side).length || !me.standing) throw new Error("For a turn, `me` and a foe must both be standing.");
  return targets.flatMap((foe) => rolls(fight, ways).map((roll) => ({ action: "attack", target: foe.index, ...roll })));
}

function otherActions(fight) {
  const { me } = fight;
  const draws = [null, ...upTo(me.weapons.length)].filter((place) => place !== me.in_hand && weaponOf(me, place).uses !== 0);
  const uses = upTo(me.items.length).filter((item) => me.items[item].uses > 0 && me.health < me.max_health);
  const plain = { advance: gapOf(fight, me) > 0, retreat: roomBehind(fight, me) > 0, dodge: true, wait: true };
  return [
    ...draws.map((weapon) => ({ action: "draw", weapon })),
    ...uses.map((item) => ({ action: "use", item })),
    ...Object.keys(plain).filter((action) => plain[action]).map((action) => ({ action })),
  ];
}

// ---- Rough measures of what fighters roll ----

function rollOf(dice, sides, helpers, inappropriate) {
  const variance = dice * (sides * sides - 1) / 12 + 5 * helpers;
  return { size: dice + helpers / 6, mean: dice * (sides + 1) / 2 + helpers, variance, inappropriate: !!inappropriate };
}

const poolOf = (cliche, times = 1) => times * (cliche.without_tools ? Math.ceil(cliche.dice / 2) : cliche.dice) + cliche.bonus_dice;
const clicheRoll = (cliche) => rollOf(poolOf(cliche), cliche.sides, 0, cliche.inappropriate);

/** What a fighter rolls with a cliché: for a team's leader, the whole team's roll. */
function rollWith(fight, fighter, place, times = 1, extra = 0) {
  const cliche = fighter.cliches[place];
  const team = inTeam(fight, fighter) ? standing(fight, fighter.side) : null;
  const helpers = fighter.leader ? sum(team, (member) => (member.leader ? 0 : poolOf(member.cliches[member.contributed]))) : 0;
  const inappropriate = team?.every((member) => member.cliches[member.contributed].inappropriate) ?? cliche.inappropriate;
  return rollOf(poolOf(cliche, times) + extra, cliche.sides, helpers, inappropriate);
}

function declaredRoll(fight, fighter, { cliche, pump, lucky_shot }, attacking) {
  const doubled = fighter.doubled && (attacking || fight.rules.vengeance === "exchange");
  const extra = pump * (fighter.cliches[cliche].double_pump ? 2 : 1) + !!lucky_shot + (fighter.dodging && !attacking ? 2 : 0);
  return rollWith(fight, fighter, cliche, doubled ? 2 : 1, extra);
}

function usualRoll(fight, fighter) {
  if (inTeam(fight, fighter)) return rollWith(fight, fighter, fighter.contributed);
  return highest(fighter.cliches.map(clicheRoll), (roll) => roll.mean + 0.1 * roll.inappropriate);
}

function strongest(fight, side) {
  const worth = (fighter) => (fighter.standing ? 1000 * usualRoll(fight, fighter).mean + fighter.health : 0);
  return leader(fight, side) ?? highest(fight.sides[side], worth);
}

/** The fighter who decides or whose attack is being answered, or else the side's strongest. */
function front(fight, side) {
  if (side !== fight.me.side) return fight.attack?.by ?? strongest(fight, side);
  return ["turn", "defend", "contribute"].includes(fight.question) ? fight.me : strongest(fight, side);
}

function frontRoll(fight, side) {
  const fighter = front(fight, side);
  return fighter === fight.attack?.by ? declaredRoll(fight, fighter, fight.attack, true) : usualRoll(fight, fighter);
}

// ---- What the network is told. DATA.columns picks from these by name, and a missing fact is 0 ----

function rollFacts(mine, theirs) {
  const edge = 2 * (mine.mean - theirs.mean) / Math.sqrt(mine.variance + theirs.variance + 1);
  return { size: mine.size, mean: mine.mean / 3.5, size_lead: mine.size - theirs.size, edge, inappropriate: mine.inappropriate };
}

function fightFacts(fight) {
  const { rules, me, attack, hits } = fight;
  const [ours, theirs] = [frontRoll(fight, me.side), frontRoll(fight, 1 - me.side)];
  return {
    [fight.question]: true, aggressor: me.side === fight.aggressor, pumps: rules.pumps, extra_zones: fight.zones - 1,
    pair_from_lowest: rules.pairing === "lowest", all_out_triples: rules.all_out_triples,
    ties_to_underdog: rules.ties === "underdog", ties_hit_both: rules.ties === "both", highest_die: rules.compare === "highest",
    avenge_at_once: rules.vengeance === "exchange", spill: rules.team_hits === "spill",
    urgency: fight.rounds_left ? 4 / fight.rounds_left : 0,
    recover: fight.fighters.some((fighter) => fighter.fights_away) ? Math.min(fight.recover, 10) : 0,
    heard_all_out: attack?.all_out, heard_pump: attack?.pump, hits: hits.count, hits_spill: hits.spill, hits_on_foe: hits.on_foe,
    ours: rollFacts(ours, theirs), theirs: rollFacts(theirs, ours),
  };
}

function clicheFacts(fight, fighter, place, foe) {
  const cliche = fighter.cliches[place], { dice } = cliche;
  const allies = standing(fight, fighter.side).filter((ally) => ally !== fighter);
  const offered = allies.flatMap((ally) => broughtDice(ally) || ally.cliches.map((each) => each.dice));
  const fightsOn = fight.sides[1 - fighter.side].some((other) => other.fights_away);
  return {
    dice, last_die: dice === 1, extra_sides: (cliche.sides - 6) / 2, double_pump: cliche.double_pump && fight.rules.pumps,
    in_use: place === fighter.contributed || (fighter === fight.attack?.by && place === fight.attack.cliche),
    recovery: fightsOn ? Math.min(cliche.rating - dice, fight.recover) : 0,
    over_allies: allies.length && !fight.advanced ? dice - Math.max(...offered) : 0,
    roll: rollFacts(clicheRoll(cliche), foe),
  };
}

function bestDamage(fighter, gap) {
  return Math.max(0, ...[BARE_HANDS, ...fighter.weapons].filter(({ reach, uses }) => reach >= gap && uses !== 0).map(({ damage }) => damage));
}

function bodyFacts(fight, fighter) {
  const { health, held } = fighter, gap = gapOf(fight, fighter);
  const facts = {
    health: health / 3, wounds: (fighter.max_health - health) / 3, best_damage: bestDamage(fighter, 0),
    hits_to_fall: health / (bestDamage(front(fight, 1 - fighter.side), 0) + 0.5),
  };
  return fighter.fights_away ? facts : {
    ...facts, gap, room_behind: roomBehind(fight, fighter), dodging: fighter.dodging, best_damage_now: bestDamage(fighter, gap),
    damage: held.damage, reach: Math.min(held.reach, fight.zones - 1) - gap, uses: held.uses,
    healing: sum(fighter.items, ({ uses, heals }) => uses * heals) / 3,
  };
}

function fighterFacts(fight, fighter, foe) {
  const { fights_away, acted, doubled, lucky_shots } = fighter;
  return {
    ally: fighter.side === fight.me.side, fights_away, acted, doubled, lucky_shots,
    leader: fighter.leader, helper: inTeam(fight, fighter) && !fighter.leader,
    never_all_out: fighter.all_out === "never", always_all_out: fighter.all_out === "always",
    spare_dice: sum(fighter.cliches, ({ dice }) => dice - 1) / 2, roll: rollFacts(usualRoll(fight, fighter), foe),
    ...(fight.advanced && bodyFacts(fight, fighter)),
  };
}

function moveFacts(fight, move) {
  const { me, attack } = fight, { action } = move, theirs = frontRoll(fight, 1 - me.side);
  if (action === "attack" || action === "defend") {
    const foe = attack?.by ?? fight.fighters[move.target], against = attack ? theirs : usualRoll(fight, foe);
    return {
      [action]: true, all_out: (attack ?? move).all_out, pump: move.pump, lucky_shot: move.lucky_shot,
      dice_after: me.cliches[move.cliche].dice - move.pump, roll: rollFacts(declaredRoll(fight, me, move, !attack), against),
      cliche: clicheFacts(fight, me, move.cliche, against), fighter: fighterFacts(fight, foe, usualRoll(fight, me)),
    };
  }
  if (fight.question === "turn") {
    const facts = { [action]: true, fighter: fighterFacts(fight, me, theirs) }, { damage, reach, uses } = weaponOf(me, move.weapon);
    if (action === "use") return { ...facts, gain: Math.min(me.items[move.item].heals, me.max_health - me.health) };
    if (action !== "draw") return facts;
    return { ...facts, gain: damage - me.held.damage, reach: Math.min(reach, fight.zones - 1) - gapOf(fight, me), uses };
  }
  const member = action === "contribute" ? me : fight.fighters[move.fighter];
  if (!member) return { [action]: true };
  const cliche = clicheFacts(fight, member, move.cliche ?? member.contributed, theirs);
  const paid = { assign: fight.hits.count, volunteer: 2 * fight.hits.count }[action] ?? 0;
  return { [action]: true, dice_after: cliche.dice - paid, cliche, fighter: fighterFacts(fight, member, theirs) };
}

// ---- The network. A game that runs the ONNX model has no need of this part ----

/** For each move: its score, and measures of the fight's length, of what is kept and of the foes felled. */
function run(system, inputs) {
  const layers = lookUp(DATA.networks, system, "system");
  const layer = (name, row) => through(layers[name], row);
  const rectified = (row) => row.map((each) => Math.max(each, 0));
  const addUp = (rows, owners, owner) => rows[0].map((_, column) => sum(upTo(rows.length), (i) => (owners[i] === owner ? rows[i][column] : 0)));
  const [[fight], fighters, cliches, moves] = ["fight", "fighters", "cliches", "moves"].map((name) => inputs[name].map((row) => row.map(Math.asinh)));

  const eachCliche = cliches.map((row) => rectified(layer("cliche", row)));
  const eachFighter = fighters.map((row, place) => rectified(layer("fighter", [...row, ...addUp(eachCliche, inputs.fighter_of, place)])));
  const eachMember = eachFighter.map((row) => rectified(layer("group", row)));
  const groups = upTo(5).flatMap((group) => addUp(eachMember, inputs.group_of, group));
  const context = layer("context", rectified(layer("summary", rectified(layer("fight", [...fight, ...groups])))));
  return moves.map((row) => {
    const inContext = rectified(layer("move", row).map((each, i) => each + context[i]));
    const [logit, ...rest] = layer("prospects", rectified(layer("deeper", inContext)));
    return [1 / (1 + Math.exp(-logit)), ...rest];
  });
}

/** A layer's weights are 16-bit multiples of its `step`, a row for each input and then a row of biases. */
function through(layer, row) {
  const weights = (layer.weights ??= new Int16Array(Uint8Array.from(atob(layer.steps), (letter) => letter.charCodeAt(0)).buffer));
  const totals = new Array(layer.width).fill(0);
  [...row, 1].forEach((input, i) => {
    for (let column = 0; input && column < layer.width; column++) totals[column] += input * weights[i * layer.width + column];
  });
  return totals.map((total) => total * layer.step);
}

const DATA = null /* DATA */;
