// The rule options, and who opens the fight. An undefined value is the engine's default.

import { button, el, field, fill, fold, note, select, tick } from "./dom.js";
import { inputsFor } from "./inputs.js";

const SYSTEM = [[undefined, "Classic (lose dice)"], ["advanced", "Advanced (lose health)"]];
const ALL_OUT = [[undefined, "Attacker chooses"], ["never", "Never"], ["always", "Always"]];
const VARIANTS = [
  ["Ties", "ties", [[undefined, "Roll again"], ["underdog", "Smaller pool wins"], ["both", "Both are hit"]]],
  ["Compare", "compare", [[undefined, "Totals"], ["highest", "Highest die"]]],
  ["All-out dice pair from", "pairing", [[undefined, "The highest"], ["lowest", "The lowest"]]],
  ["A volunteer doubles", "vengeance", [[undefined, "The next attack"], ["exchange", "The next exchange"]]],
];

/** The rules' element, and `show`, which updates the fighters' names in it. */
export function rulesView(draft, edit) {
  const rules = inputsFor(draft.rules, "rule", edit.changed);
  const toggle = (title, key) => tick(title, Boolean(draft.rules[key]), rules.set(key), `rule-${key}`);
  const [first, order] = [el("div"), el("div")];
  const nodes = [
    el("h2", {}, "Rules"),
    el(
      "div",
      { className: "fields wide" },
      inputsFor(draft.rules, "rule", edit.rebuilt).choice("Combat", "system", SYSTEM),
      rules.choice("Going all-out", "all_out", ALL_OUT),
      first,
      (draft.rules.system === "advanced" || draft.rules.zones > 1) && rules.number("Zones of ground", "zones", "1", 1),
      toggle("Pumps are allowed", "pumps"),
    ),
    order,
    fold(
      "variants",
      "Variants and limits",
      el(
        "div",
        { className: "fields wide" },
        VARIANTS.map((variant) => rules.choice(...variant)),
        inputsFor(draft, "rule", edit.changed).choice("Aggressor, who must press on", "aggressor", [
          [undefined, "Your side"],
          [1, "The other side"],
        ]),
        rules.number("Rounds to win in", "round_limit", "no limit", 1),
        rules.number("Recovery between fights", "recover", "all"),
        toggle("Inappropriate clichés hit triple all-out too", "all_out_triples"),
      ),
    ),
  ];

  function show(readings) {
    const named = draft.cards.map((card, i) => [card, readings[i].name ?? "New fighter"]);
    const opening = named.filter(([card]) => (card.keys.wave ?? 1) === 1);
    const goFirst = (chosen) => {
      for (const card of draft.cards) card.first = card === chosen;
      edit.changed();
    };
    const current = draft.cards.find((card) => card.first);
    fill(first, field("Who goes first", select([[undefined, "As the rules say"], ...opening], current, goFirst, "rule-first")));

    const placed = opening.filter(([card]) => card.place !== null).sort(([a], [b]) => a.place - b.place);
    const free = () => {
      for (const card of draft.cards) card.place = null;
      edit.changed();
    };
    const names = placed.map(([, name]) => name).join(", ");
    fill(order, names && note(`The order of turns is fixed: ${names}. `, button("Clear it", free, { className: "quiet" })));
  }
  return { nodes, show };
}
