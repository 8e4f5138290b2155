// One fighter: the pasted sheet, how it was understood, and what the GM says about it.

import { button, el, fill, fold, note, tick } from "./dom.js";
import { gear } from "./gear.js";
import { inputsFor } from "./inputs.js";

const MARKS = {
  inappropriate: "Hits triple against an appropriate cliché, but takes a good description",
  unusable: "No use in this fight",
};
const ADVANCED_MARKS = { tough: "Each die adds one health", frail: "Each die takes one health", fast: "Rolls for initiative" };
const ALL_OUT = [[undefined, "as the rules say"], ["attacker", "may"], ["never", "never"], ["always", "always"]];

export const blankCard = (side) => ({ side, text: "", marks: {}, dice: {}, first: false, place: null, keys: {} });

/** So that what was set under advanced combat can be seen, and removed, under classic. */
function hasAdvanced({ marks, keys }) {
  const lists = [marks.tough, marks.frail, marks.fast, keys.weapons, keys.items];
  return lists.some((list) => list?.length) || ["max_health", "health", "zone"].some((key) => key in keys);
}

function clicheRow(card, cliche, marks, prefix, edit) {
  const ticks = Object.entries(marks).map(([mark, title]) => {
    const set = (on) => {
      card.marks[mark] = (card.marks[mark] ?? []).filter((name) => name !== cliche.name).concat(on ? [cliche.name] : []);
      edit.changed();
    };
    const ticked = Boolean(card.marks[mark]?.includes(cliche.name));
    return Object.assign(tick(mark, ticked, set, `${prefix}-${cliche.name}-${mark}`), { title });
  });
  return el("fieldset", { className: "cliche" }, el("legend", {}, cliche.shown), ticks);
}

/** The card's element, and `show`, which updates it from the server's reading without disturbing typing. */
export function cardView(card, prefix, edit, { advanced, remove }) {
  advanced ||= hasAdvanced(card);
  const marks = advanced ? { ...MARKS, ...ADVANCED_MARKS } : MARKS;
  const keys = inputsFor(card.keys, prefix, edit.changed);
  const dice = inputsFor(card.dice, `${prefix}-dice`, edit.changed);
  const [name, facts] = [el("h3"), el("span", { className: "note" })];
  const [cliches, problems] = [el("div"), el("div", { role: "status" })];
  const diceLeft = el("div", { className: "fields" });
  const sheet = el("textarea", {
    value: card.text,
    rows: 3,
    spellcheck: false,
    label: "Character sheet",
    placeholder: "Paste a sheet, such as\nGrolfnar: Viking (4), Poet (2)",
    data: { key: `${prefix}-sheet` },
    oninput: () => {
      card.text = sheet.value;
      edit.changed();
    },
  });
  const more = el(
    "div",
    { className: "fields" },
    keys.text("Name", "name", "from the sheet"),
    keys.number("Lucky Shots", "lucky_shots", "from the sheet"),
    keys.choice("Goes all-out", "all_out", ALL_OUT),
    card.side === 1 && keys.number("Appears in fight", "wave", "1", 1),
    advanced && [
      keys.number("Full health", "max_health", "from the ticks", 1),
      keys.number("Health left", "health", "full", 1),
      keys.number("Starts in zone", "zone", "its own end"),
    ],
  );
  const node = el(
    "article",
    { className: "card" },
    el("div", { className: "spread" }, name, facts, remove && button("Remove", remove, { className: "quiet" })),
    sheet,
    problems,
    cliches,
    advanced && gear(card.keys, prefix, edit),
    fold(`${prefix}-more`, "More: name, Lucky Shots, wounds", more, diceLeft),
  );

  let listed;
  function show(reading) {
    fill(name, reading.name ?? "New fighter");
    const lucky = card.keys.lucky_shots ?? reading.lucky_shots;
    const parts = [
      advanced && reading.health && `${reading.health} health`,
      lucky && `Lucky Shots: ${lucky}`,
      card.keys.wave > 1 && `fight ${card.keys.wave}`,
    ];
    fill(facts, parts.filter(Boolean).join(" · "));
    sheet.ariaInvalid = String(Boolean(reading.error));
    fill(
      problems,
      reading.error && el("p", { className: "error" }, reading.error),
      reading.warnings.map((warning) => el("p", { className: "warning" }, warning)),
    );
    if (listed === (listed = JSON.stringify(reading.cliches))) return;
    const rows = reading.cliches.map((cliche) => clicheRow(card, cliche, marks, prefix, edit));
    fill(cliches, rows.length > 0 && note("Understood as:"), rows);
    fill(diceLeft, reading.cliches.map((cliche) => dice.number(`Dice left: ${cliche.name}`, cliche.name, "all", 1)));
  }
  return { node, show };
}
