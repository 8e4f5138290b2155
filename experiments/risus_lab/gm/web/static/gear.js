// A fighter's weapons and healing items.

import { offered } from "./api.js";
import { field, link, note, problem, select, tick } from "./controls.js";
import { el, focusOn } from "./dom.js";
import { change } from "./draft.js";
import { inputsFor } from "./inputs.js";

const SIZES = ["very small", "small", "medium", "large", "very large"].map((size) => [size, size]);
const SUCH_AS = "Damage: fists are very small, a knife small, a sword medium, a machine gun large, a fireball very large.";

function weaponFields(weapon, weapons, inputs) {
  const { labels } = offered;
  const sized = SIZES.some(([size]) => size === weapon.damage);
  const resize = (size) => change(() => (weapon.damage = size ?? "2d6"));
  const draw = (drawn) => change(() => weapons.forEach((other) => (other.drawn = drawn && other === weapon)));
  return [
    inputs.text("Weapon", "name", "weapon"),
    field("Damage", select([...SIZES, [null, "other dice…"]], sized ? weapon.damage : null, resize)),
    !sized && inputs.text(labels.damage, "damage", "2d6+1"),
    inputs.number(labels.reach, "reach", { placeholder: "0" }),
    inputs.number(labels.uses, "uses", { placeholder: "no limit" }),
    tick("in hand", weapon.drawn, draw),
  ];
}

const itemFields = (_, __, inputs) => [
  inputs.text("Item", "name", "potion"),
  inputs.text(offered.labels.heals, "heals", "1d6"),
  inputs.number(offered.labels.uses, "uses", { placeholder: "1" }),
];

const KINDS = [
  ["weapons", "Add a weapon", weaponFields, (held) => ({ name: "sword", damage: "medium", drawn: !held.some((w) => w.drawn) })],
  ["items", "Add a healing item", itemFields, () => ({ name: "potion", heals: "1d6" })],
];

export function gearView({ id, keys }, problems) {
  const rows = [];
  const adders = [];
  for (const [kind, title, fields, fresh] of KINDS) {
    const held = keys[kind] ?? [];
    const hold = (list, focus) => {
      change(() => (keys[kind] = list));
      focusOn(`${id}-${kind}-${focus}`);
    };
    const row = (piece, i) => {
      const inputs = inputsFor(piece, `${id}-${kind}-${i}`, (key) => problems[`${kind}.${i}.${key}`]);
      const remove = link("Remove", () => hold(held.toSpliced(i, 1), "add"));
      return el("div", { class: "fields gear" }, fields(piece, held, inputs), remove);
    };
    rows.push([held.map(row), problem(problems[kind])]);
    adders.push(link(title, () => hold([...held, fresh(held)], `${held.length}-name`), { "data-key": `${id}-${kind}-add` }));
  }
  return [rows, keys.weapons?.length > 0 && note(SUCH_AS), el("div", { class: "row" }, adders)];
}
