// ---- Moves and events in plain English. A game with words of its own has no need of this part ----

const nameOf = ({ fighters }, place) => fighters[place].name ?? `Fighter ${place}`;
const possessive = (name) => (`${name}`.endsWith("s") ? `${name}'` : `${name}'s`);
const clicheName = ({ fighters }, place, cliche) => fighters[place].cliches[cliche].name ?? `cliché ${cliche}`;

/** Such as "attack Ogre with Viking, all-out". */
export function labelOf(state, move) {
  const { action, target, cliche, weapon, item, fighter } = move;
  const me = state.fighters[state.me];
  const named = cliche === undefined ? "" : clicheName(state, state.me, cliche);
  const extras = [move.all_out && "all-out", move.pump > 0 && `pumping ${move.pump}`, move.lucky_shot && "with a Lucky Shot"];
  if (action === "attack") return [`attack ${nameOf(state, target)} with ${named}`, ...extras].filter(Boolean).join(", ");
  if (action === "defend") return [`defend with ${named}`, ...extras].filter(Boolean).join(", ");
  if (action === "draw") return weapon === null ? "use bare hands" : `draw ${me.weapons[weapon].name ?? `weapon ${weapon}`}`;
  if (action === "use") return `use ${me.items[item].name ?? `item ${item}`}`;
  if (action === "contribute") return `bring ${named} to the team`;
  const deed = { lead: "lead", assign: "take the blow", volunteer: "volunteer for the blow", drop_out: "drop out" }[action];
  return deed ? `have ${nameOf(state, fighter)} ${deed}` : action.replace("_", " ");
}

/** What happened, given the state before it. */
export function textOf(state, event) {
  const what = event.move ? `${deciderOf(state)}: ${labelOf(state, event.move)}.` : rollText(state, event);
  return [what, ...event.changes.map((change) => changeText(state, change))].join(" ");
}

function deciderOf(state) {
  const name = nameOf(state, state.me);
  return ["turn", "defend", "contribute"].includes(state.question) ? name : `${possessive(name)} side`;
}

function rollText(state, { roll, pools, faces, sixes, again, order, fighter, amount }) {
  if (roll === "initiative") return `The order is ${order.map((place) => nameOf(state, place)).join(", ")}.`;
  if (roll !== "exchange") return `${nameOf(state, fighter)} rolls ${amount} for ${roll === "heal" ? "healing" : "damage"}.`;
  const rolled = pools.map((pool, role) => poolText(state, pool, faces[role], sixes[role]));
  return `${rolled.join(", and ")}.${again ? " Roll again." : ""}`;
}

function poolText(state, { fighter, dice }, faces, sixes) {
  const thrownAgain = faces.slice(dice, faces.length - sixes);
  const then = thrownAgain.length ? `, then ${thrownAgain.join(" ")}` : "";
  const help = sixes ? ` with ${sixes} ${sixes === 1 ? "six" : "sixes"} from helpers` : "";
  return `${nameOf(state, fighter)} rolls ${faces.slice(0, dice).join(" ")}${then}${help}`;
}

function changeText(state, { fighter, what, cliche, to }) {
  const name = nameOf(state, fighter);
  if (what === "standing") return `${name} is ${to ? "in the fight" : "out"}.`;
  return `${possessive(name)} ${what === "dice" ? clicheName(state, fighter, cliche) : "health"} is now ${to}.`;
}
