// The rule options, as the server lists them: for the whole adventure, and any that differ in one fight.

import { offered } from "../base/api.js";
import { field, fields, fold, panel, problem, tick } from "../base/controls.js";
import { el } from "../base/dom.js";
import { state } from "../base/store.js";
import { change, reading, scene } from "./document.js";
import { inputsFor, restChoices, textBox } from "./inputs.js";

const OF_THE_WHOLE_ADVENTURE = ["system", "recover"];

/** `inherited` are the rules that hold where `rules` says nothing. */
function ruleView({ key, label, help, kind, choices, placeholder, ...rule }, rules, inherited, prefix) {
  const disabled = state.document.by_the_book && key in offered.book;
  const inputs = inputsFor(disabled ? offered.book : rules, prefix);
  const usual = inherited[key] ?? rule.usual;
  const common = { usual, title: help, disabled, "data-key": `${prefix}-${key}` };
  if (kind === "number") return inputs.number(label, key, String(usual ?? placeholder));
  if (kind === "tick") return inputs.tick(label, key, common);
  return inputs.choice(label, key, kind === "rest" ? restChoices(rules[key]) : choices, common);
}

function changedIn(rules, controls) {
  const labels = controls.filter(({ key }) => key in rules).map(({ label }) => label);
  return labels.length > 0 && ` (changed: ${labels.join("; ")})`;
}

export function sceneRulesView() {
  const { rules } = scene();
  const controls = offered.rules.filter(({ key }) => !OF_THE_WHOLE_ADVENTURE.includes(key));
  const views = controls.map((control) => ruleView(control, rules, state.document.rules, "own-rule"));
  return fold(["Rules for this fight", changedIn(rules, controls)], false, fields(views));
}

export function rulesView() {
  const { document } = state;
  const views = (controls) => controls.map((control) => ruleView(control, document.rules, {}, "rule"));
  const folded = offered.rules.filter((rule) => !rule.main);
  const sideName = (label, side) =>
    field(label, textBox(`side-${side}`, document.sides[side], (name) => (document.sides[side] = name), { maxlength: 60 }));
  const byTheBook = tick("By the book: no all-out", document.by_the_book, (on) => change(() => (document.by_the_book = on)));
  return panel(
    "Rules",
    { id: "rules" },
    el("div", { class: "spread" }, el("h2", {}, "Rules"), byTheBook),
    problem(reading().problems.rules),
    fields(views(offered.rules.filter((rule) => rule.main))),
    fold(
      ["Variants and limits", changedIn(document.rules, folded)],
      reading().problems.rules,
      fields(views(folded), ["What to call your side", "What to call the foes"].map(sideName)),
    ),
  );
}
