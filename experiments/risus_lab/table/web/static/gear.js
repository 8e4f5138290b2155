// A fighter's weapons and healing items.

import { button, el, field, focusOn, note, select, tick } from "./dom.js";
import { inputsFor } from "./inputs.js";

const SIZES = ["very small", "small", "medium", "large", "very large"].map((size) => [size, size]);
const SUCH_AS = "Damage: fists are very small, a knife small, a sword medium, a machine gun large, a fireball very large.";

function weaponFields(weapon, weapons, prefix, edit) {
  const inputs = inputsFor(weapon, prefix, edit.changed);
  const sized = SIZES.some(([size]) => size === weapon.damage);
  const resize = (size) => {
    weapon.damage = size ?? "2d6";
    edit.rebuilt();
  };
  const draw = (drawn) => {
    for (const other of weapons) other.drawn = drawn && other === weapon;
    edit.rebuilt();
  };
  return [
    inputs.text("Weapon", "name", "weapon"),
    field("Damage", select([...SIZES, [null, "other dice…"]], sized ? weapon.damage : null, resize, `${prefix}-size`)),
    !sized && inputs.text("Damage dice", "damage", "2d6+1"),
    inputs.number("Reach, in zones", "reach", "0"),
    inputs.number("Uses", "uses", "no limit", 1),
    tick("in hand", Boolean(weapon.drawn), draw, `${prefix}-drawn`),
  ];
}

function itemFields(item, _, prefix, edit) {
  const inputs = inputsFor(item, prefix, edit.changed);
  return [inputs.text("Item", "name", "potion"), inputs.text("Heals", "heals", "1d6"), inputs.number("Uses", "uses", "1", 1)];
}

const KINDS = [
  ["weapons", "Add a weapon", weaponFields, (held) => ({ name: "sword", damage: "medium", drawn: !held.some((w) => w.drawn) })],
  ["items", "Add a healing item", itemFields, () => ({ name: "potion", heals: "1d6" })],
];

export function gear(keys, prefix, edit) {
  const rows = [];
  const adders = [];
  for (const [kind, title, fields, fresh] of KINDS) {
    const held = keys[kind] ?? [];
    const hold = (list, focus) => {
      keys[kind] = list;
      edit.rebuilt();
      focusOn(`${prefix}-${kind}-${focus}`);
    };
    held.forEach((piece, i) => {
      const remove = button("Remove", () => hold(held.filter((other) => other !== piece), "add"), { className: "quiet" });
      rows.push(el("div", { className: "fields gear" }, fields(piece, held, `${prefix}-${kind}-${i}`, edit), remove));
    });
    const add = () => hold([...held, fresh(held)], `${held.length}-name`);
    adders.push(button(title, add, { className: "quiet", data: { key: `${prefix}-${kind}-add` } }));
  }
  return [rows, keys.weapons?.length > 0 && note(SUCH_AS), el("div", { className: "row" }, adders)];
}
