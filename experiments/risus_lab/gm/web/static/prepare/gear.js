// A fighter's weapons and healing items.

import { offered } from "../base/api.js";
import { field, link, note, plainly, row, select, tick } from "../base/controls.js";
import { el, focusOn } from "../base/dom.js";
import { change } from "./document.js";
import { inputsFor } from "./inputs.js";

const SIZES = plainly(["very small", "small", "medium", "large", "very large"]);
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
    inputs.number(labels.reach, "reach", "0"),
    inputs.number(labels.uses, "uses", "no limit"),
    tick("in hand", weapon.drawn, draw),
  ];
}

const itemFields = (_, __, inputs) => [
  inputs.text("Item", "name", "potion"),
  inputs.text(offered.labels.heals, "heals", "1d6"),
  inputs.number(offered.labels.uses, "uses", "1"),
];

const KINDS = [
  ["weapons", "Add a weapon", weaponFields, (held) => ({ name: "sword", damage: "medium", drawn: !held.some((w) => w.drawn) })],
  ["items", "Add a healing item", itemFields, () => ({ name: "potion", heals: "1d6" })],
];

export function gearView({ id, keys }) {
  const pieces = [];
  const adders = [];
  for (const [kind, title, fieldsOf, fresh] of KINDS) {
    const held = keys[kind] ?? [];
    const hold = (list, focus) => {
      change(() => (list.length ? (keys[kind] = list) : delete keys[kind]));
      focusOn(`${id}-${kind}-${focus}`);
    };
    const pieceView = (piece, i) => {
      const remove = link("Drop it", () => hold(held.toSpliced(i, 1), "add"));
      return el("div", { class: "fields gear" }, fieldsOf(piece, held, inputsFor(piece, `${id}-${kind}-${i}`)), remove);
    };
    pieces.push(held.map(pieceView));
    adders.push(link(title, () => hold([...held, fresh(held)], `${held.length}-name`), { "data-key": `${id}-${kind}-add` }));
  }
  return [pieces, keys.weapons?.length > 0 && note(SUCH_AS), row(adders)];
}
