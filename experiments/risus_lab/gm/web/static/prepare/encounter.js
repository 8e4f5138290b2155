// The encounter that is open: its foes, and its other terms.

import { encounterForecast } from "../answers/forecast.js";
import { offered } from "../base/api.js";
import { field, fields, fold, link, note, panel, problem, select, tick, warning } from "../base/controls.js";
import { el } from "../base/dom.js";
import { state } from "../base/store.js";
import { calledOf, change, reading, scene } from "./document.js";
import { usualTitle } from "./encounters.js";
import { inputsFor, restChoices, restText, textBox } from "./inputs.js";
import { rosterView } from "./roster.js";
import { sceneRulesView } from "./rules.js";
import { runningView, usualRest } from "./running.js";
import { sideOf, teamingView } from "./teams.js";

const WHO_ROLLS = [["each", "Everyone"], ["best", "The best placed, for all"]];

function checkView(encounter) {
  const { check } = encounter;
  const hasOne = tick("There is a check", check, (on) => change(() => (encounter.check = on ? { target: 10 } : null)));
  if (!check) return fold("A trap or an obstacle", false, hasOne);
  const inputs = inputsFor(check, "check");
  const setCliches = ({ target }) => change(() => (check.cliches = target.value.split(",").map((name) => name.trim()).filter(Boolean)));
  const named = (check.cliches ?? []).join(", ");
  const cliches = el("input", { key: named, type: "text", defaultValue: named, placeholder: "any", onchange: setCliches });
  return fold(
    `A trap or an obstacle: target ${check.target ?? "?"}`,
    !encounter.foes.length,
    hasOne,
    fields(
      inputs.number(offered.labels.target, "target"),
      field("Clichés that apply, with commas", cliches),
      inputs.choice("Who rolls", "who", WHO_ROLLS, { usual: "each" }),
      inputs.number(offered.labels.cost, "cost", "1"),
    ),
  );
}

function termsView(encounter) {
  const set = (key) => (value) => change(() => (encounter[key] = value));
  const fighters = [...sideOf(0), ...sideOf(1)].filter((member) => !member.sits_out).map((member) => [member.id, calledOf(member)]);
  const rests = [[null, `As usual: ${restText(usualRest())}`], ...restChoices(encounter.rest)];
  const said = [encounter.aggressor === 1 && "the foes attack", restText(encounter.rest ?? usualRest())].filter(Boolean);
  return fold(
    `Who starts, teams and rest: ${said.join(", ")}`,
    false,
    fields(
      field(offered.labels.aggressor, select([[null, "Your side"], [1, "The foes"]], encounter.aggressor, set("aggressor"))),
      field("Who goes first", select([[null, "As the rules say"], ...fighters], encounter.first, set("first"))),
      field("Rest afterwards", select(rests, encounter.rest ?? null, set("rest"))),
      ["your side", "the foes"].map(teamingView),
    ),
  );
}

function openingView(encounter) {
  const said = encounter.opening.under_way || Object.keys(encounter.opening.now).length ? "while it was under way" : "with a fixed order of turns";
  return note(`This fight was saved ${said}. `, link("Start it afresh", () => change(() => (encounter.opening = null))));
}

function helpersView(kind, title) {
  const members = scene()[kind];
  return fold(members.length ? `${title}: ${members.map(calledOf).join(", ")}` : title, false, rosterView(kind));
}

export function encounterView() {
  const encounter = scene();
  const isOneOfMany = state.document.encounters.length > 1;
  const name = { class: "name", placeholder: isOneOfMany ? usualTitle(encounter) : "The foes", "aria-label": "Name of the encounter", maxlength: 200 };
  return panel(
    "The encounter",
    { key: encounter.id, id: "encounter", class: "panel side side-1" },
    el("h2", { "aria-label": "The encounter" }, textBox("encounter-name", encounter.name, (text) => (encounter.name = text), name)),
    rosterView("foes"),
    el("div", { role: "status" }, problem(reading().problems[encounter.id]), reading().doubts.map(warning)),
    encounter.opening && openingView(encounter),
    isOneOfMany && encounter.stage !== "played" && el("p", { id: "arrival", class: "note" }, encounterForecast(encounter)?.sentence),
    runningView(encounter),
    helpersView("allies", "Allies for this fight"),
    helpersView("joins", "Who joins the party here"),
    checkView(encounter),
    termsView(encounter),
    sceneRulesView(),
    encounter.stories.length > 0 && fold("What happened", false, encounter.stories.map((lines) => el("ol", {}, lines.map((line) => el("li", {}, line))))),
  );
}
