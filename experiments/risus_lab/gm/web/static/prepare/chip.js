// A cliché: a chip that says how it stands, and the controls that open under it.

import { offered } from "../base/api.js";
import { field, link, row, tick } from "../base/controls.js";
import { el, focusOn, redraw } from "../base/dom.js";
import { state } from "../base/store.js";
import { change, scene } from "./document.js";
import { numberBox, textBox } from "./inputs.js";

const TICKS = { inappropriate: "Hits triple in this encounter, but takes a good description", unusable: "No use in this encounter" };
const MARKS = { without_tools: "Rolls half its dice, rounded up" };
const ADVANCED_MARKS = { tough: "Each die adds one health", frail: "Each die takes one health", fast: "Rolls for initiative" };

/** The id of the one chip or member whose controls are open. */
export let opened = null;

export function toggle(id) {
  opened = opened === id ? null : id;
  redraw();
}

export const isAdvanced = () => state.document.rules.system === "advanced";

export const isTicked = (name, chip) => Boolean(scene().ticks[name]?.includes(chip.id));

const toggled = (list = [], item, isIn) => [...list.filter((other) => other !== item), ...(isIn ? [item] : [])];

function rating({ dice, lost, sides, double_pump }) {
  const left = lost ? `${dice - lost}/` : "";
  const text = `${left}${dice ?? "?"}${sides && sides !== 6 ? `d${sides}` : ""}`;
  return double_pump ? `[${text}]` : `(${text})`;
}

export function chipView(chip, member) {
  const words = [...Object.keys(TICKS).filter((name) => isTicked(name, chip)), ...chip.marks].map((name) => offered.labels[name]);
  if (chip.bonus) words.push(`+${chip.bonus}`);
  if (member.brings === chip.id) words.push("in the team");
  const kind = ["chip", chip.lost && "wounded", isTicked("unusable", chip) && "unusable"].filter(Boolean).join(" ");
  return el(
    "button",
    { key: chip.id, type: "button", class: kind, "data-key": chip.id, "aria-expanded": opened === chip.id, onclick: () => toggle(chip.id) },
    `${chip.name} ${rating(chip)}`,
    words.length > 0 && el("small", {}, ` ${words.join(", ")}`),
  );
}

export function chipControls(chip, member) {
  const { labels } = offered;
  const { ticks } = scene();
  const number = (label, key, placeholder) =>
    field(label, numberBox(`${chip.id}-${key}`, chip[key], (value) => (chip[key] = value), { placeholder }));
  const setLeft = (left) => (chip.lost = left === null ? null : chip.dice - left);
  const left = chip.lost === null || chip.dice === null ? null : chip.dice - chip.lost;
  const marks = isAdvanced() || chip.marks.some((mark) => mark in ADVANCED_MARKS) ? { ...MARKS, ...ADVANCED_MARKS } : MARKS;
  const remove = () => {
    change(() => member.cliches.splice(member.cliches.indexOf(chip), 1));
    focusOn(`${member.id}-name`);
  };
  return el(
    "div",
    { key: `${chip.id} controls`, class: "controls", role: "group", "aria-label": chip.name },
    el(
      "div",
      { class: "numbers" },
      field("Cliché", textBox(`${chip.id}-name`, chip.name, (name) => (chip.name = name))),
      number("Rating", "dice"),
      field(labels.dice, numberBox(`${chip.id}-left`, left, setLeft, { placeholder: "all" })),
      number(labels.bonus_dice, "bonus", "0"),
      number(labels.sides, "sides", "6"),
    ),
    row(
      Object.entries(TICKS).map(([name, title]) =>
        tick(labels[name], isTicked(name, chip), (on) => change(() => (ticks[name] = toggled(ticks[name], chip.id, on))), { title }),
      ),
      Object.entries(marks).map(([mark, title]) =>
        tick(labels[mark], chip.marks.includes(mark), (on) => change(() => (chip.marks = toggled(chip.marks, mark, on))), { title }),
      ),
      tick("double-pump", chip.double_pump, (on) => change(() => (chip.double_pump = on))),
      member.cliches.length > 1 && link("Remove this cliché", remove),
    ),
  );
}
