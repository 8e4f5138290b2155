// Changing a fight as it runs: a fighter's dice or health, who leaves, and who arrives.

import { button, field, fields, fold, note, panel, plainly, problem, row, select } from "../base/controls.js";
import { el, redraw, setting } from "../base/dom.js";
import { send, table } from "./table.js";

const chosen = { fighter: null, side: 1, sheet: "" };
const typed = {}; // by fighter and cliché, each number that has been typed and not yet sent
let refusal = {}; // why a correction was refused, and in which turn

function refuse({ message }) {
  refusal = { message, turn: table.turn };
  redraw();
}

/** No NPC moves and no dice roll after a correction, since the GM may have more to make. */
const rule = (correction) => send({ act: { correction }, command: "show" }, { refuse });

function fighterForm({ name, dice, health, gone }) {
  if (gone) return button(`Bring ${name} back`, () => rule({ fighter: name }));
  const keyOf = (cliche) => JSON.stringify([name, cliche]);
  const number = (label, cliche, now) => {
    const oninput = ({ target }) => setting(typed, keyOf(cliche))(target.value);
    return field(label, el("input", { inputmode: "numeric", required: true, pattern: "\\d+", value: typed[keyOf(cliche)] ?? String(now), oninput }));
  };
  const changeIn = (cliche, now) => (Number(typed[keyOf(cliche)] ?? now) === now ? null : Number(typed[keyOf(cliche)]));
  const onsubmit = async (event) => {
    event.preventDefault();
    const changed = dice.map(([cliche, left]) => [cliche, changeIn(cliche, left)]).filter(([, left]) => left !== null);
    if (!(await rule({ fighter: name, dice: Object.fromEntries(changed), health: health === null ? null : changeIn(null, health) }))) return;
    for (const [cliche] of [...dice, [null]]) delete typed[keyOf(cliche)];
    redraw();
  };
  return el(
    "form",
    { key: name, onsubmit },
    fields(dice.map(([cliche, left]) => number(cliche, cliche, left)), health !== null && number("Health", null, health)),
    row(el("button", { type: "submit" }, "Correct it"), button(`Remove ${name}`, () => rule({ fighter: name, leaves: true }))),
  );
}

function newcomerForm(sides) {
  const setSheet = setting(chosen, "sheet");
  const onsubmit = async (event) => {
    event.preventDefault();
    if (await rule({ add: chosen.sheet, side: chosen.side })) setSheet("");
  };
  const oninput = ({ target }) => setSheet(target.value);
  const sheet = el("textarea", { value: chosen.sheet, rows: 2, required: true, spellcheck: false, placeholder: "Town Guard (3) x2", oninput });
  const side = select(sides.map((name, place) => [place, name]), chosen.side, setting(chosen, "side"));
  return el("form", { onsubmit }, fields(field("Someone arrives", sheet), field("On the side of", side)), el("button", { type: "submit" }, "Add to the fight"));
}

function formsView({ correctable, sides }) {
  const fighter = correctable.find(({ name }) => name === chosen.fighter) ?? correctable[0];
  return [
    fields(field("Fighter", select(plainly(correctable.map(({ name }) => name)), fighter.name, setting(chosen, "fighter")))),
    fighterForm(fighter),
    newcomerForm(sides),
    el("div", { role: "alert" }, refusal.turn === table.turn && problem(refusal.message)),
    note("An attack that is declared, but not yet rolled, is taken back."),
  ];
}

export const correctionsView = (view) =>
  !view.over &&
  panel(
    "Change the fight",
    { id: "corrections" },
    fold("Change the fight: correct, remove or add a fighter", false, view.correctable ? formsView(view) : note("First finish this roll.")),
  );
