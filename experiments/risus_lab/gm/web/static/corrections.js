// Changing a fight as it runs: a fighter's dice or health, who leaves, and who arrives.
import { button, field, fold, note, problem, select } from "./controls.js";
import { el, redraw } from "./dom.js";
import { send, table } from "./fight.js";

const chosen = { fighter: null, side: 1 };
let refusal = {}; // why a correction was refused, and in which turn

function refuse({ message }) {
  refusal = { message, turn: table.turn };
  redraw();
}

/** No NPC moves and no dice roll after a correction, since the GM may have more to make. */
const rule = (correction) => send({ act: { correction }, command: "correct" }, { refuse });

const choose = (key) => (choice) => {
  chosen[key] = choice;
  redraw();
};

function fighterForm({ name, dice, health, gone }) {
  const number = (label, value) => field(label, el("input", { type: "number", min: 0, required: true, value: String(value) }));
  const onsubmit = (event) => {
    event.preventDefault();
    const typed = [...event.target.querySelectorAll("input")].map((box) => Number(box.value));
    const changed = dice.flatMap(([cliche, left], i) => (typed[i] === left ? [] : [[cliche, typed[i]]]));
    const hasNewHealth = health !== null && typed.at(-1) !== health;
    rule({ fighter: name, dice: Object.fromEntries(changed), health: hasNewHealth ? typed.at(-1) : null });
  };
  if (gone) return button(`Bring ${name} back`, () => rule({ fighter: name }));
  return el(
    "form",
    { key: `${name} ${table.turn}`, onsubmit },
    el("div", { class: "fields" }, dice.map(([cliche, left]) => number(cliche, left)), health !== null && number("Health", health)),
    el("div", { class: "row" }, el("button", { type: "submit" }, "Correct it"), button(`Remove ${name}`, () => rule({ fighter: name, leaves: true }))),
  );
}

function newcomerForm(sides) {
  const onsubmit = async (event) => {
    event.preventDefault();
    const box = event.target.querySelector("textarea");
    if (await rule({ add: box.value, side: chosen.side })) box.value = "";
  };
  const sheet = el("textarea", { rows: 2, required: true, spellcheck: "false", placeholder: "Town Guard (3) x2" });
  const side = select(sides.map((name, place) => [place, name]), chosen.side, choose("side"));
  return el(
    "form",
    { onsubmit },
    el("div", { class: "fields wide" }, field("Someone arrives", sheet), field("On the side of", side)),
    el("button", { type: "submit" }, "Add to the fight"),
  );
}

function formsView({ correctable, sides }) {
  const fighter = correctable.find(({ name }) => name === chosen.fighter) ?? correctable[0];
  const names = correctable.map(({ name }) => [name, name]);
  return [
    el("div", { class: "fields wide" }, field("Fighter", select(names, fighter.name, choose("fighter")))),
    fighterForm(fighter),
    newcomerForm(sides),
    el("div", { role: "alert" }, refusal.turn === table.turn && problem(refusal.message)),
    note("An attack that is declared, but not yet rolled, is taken back."),
  ];
}

export const correctionsView = (view) =>
  !view.over &&
  el(
    "section",
    { id: "corrections", class: "panel", "aria-label": "Change the fight" },
    fold("Change the fight: correct, remove or add a fighter", false, view.correctable ? formsView(view) : note("First finish this roll.")),
  );
