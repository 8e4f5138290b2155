// Whether a side teams up, and a team that is formed already.

import { offered } from "./api.js";
import { problem, tick } from "./controls.js";
import { el } from "./dom.js";
import { change, readingOf } from "./draft.js";
import { inputsFor } from "./inputs.js";
import { state } from "./store.js";

const TEAMING = [[undefined, "May, unless a nameless mob"], ["may", "May"], ["always", "Always"], ["never", "Never"]];

const cardsOf = (side) => state.draft.cards.filter((card) => card.side === side);
const opensTheFight = (card) => !card.sits_out && (card.keys.wave ?? 1) === 1;
const isFormed = (side) => cardsOf(side).some((card) => card.keys.contributes || card.keys.leads);

/** The card's usable clichés, most dice first. */
function offers(card) {
  const usable = readingOf(card).cliches.filter(({ name }) => !card.marks.unusable?.includes(name));
  return usable.length ? usable.sort((one, other) => other.dice - one.dice) : [{ name: offered.on_loan, dice: 0 }];
}

/** Everyone brings its highest cliché, and the highest of those leads. */
function form(side) {
  const members = cardsOf(side).filter(opensTheFight);
  for (const card of members) card.keys.contributes = offers(card)[0].name;
  const [leader] = members.sort((one, other) => offers(other)[0].dice - offers(one)[0].dice);
  if (leader) leader.keys.leads = true;
}

function unform(side) {
  for (const card of cardsOf(side)) {
    delete card.keys.contributes;
    delete card.keys.leads;
  }
}

/** A side's controls. One that could not be a team has none, unless something is set that must stay in sight. */
export function teamingView(side) {
  const teams = (state.draft.teams ??= {});
  const heads = cardsOf(side).reduce((total, card) => total + (card.sits_out ? 0 : readingOf(card).heads), 0);
  const couldTeam = heads > 1 && state.draft.rules.system !== "advanced";
  if (!couldTeam && !isFormed(side) && !(side in teams)) return null;
  const setFormed = (on) => change(() => (on ? form(side) : unform(side)));
  return el(
    "div",
    { class: "fields wide" },
    inputsFor(teams, "teams").choice(offered.labels.teams, side, TEAMING),
    tick("They are a team already", isFormed(side), setFormed),
  );
}

/** What one card does in a team that is formed already. */
export function memberView(card, problems) {
  if (!isFormed(card.side) || !(opensTheFight(card) || card.keys.contributes)) return null;
  const choices = [[undefined, "Choose a cliché"], ...offers(card).map(({ name }) => [name, name])];
  const lead = (on) =>
    change(() => {
      for (const member of cardsOf(card.side)) delete member.keys.leads;
      if (on) card.keys.leads = true;
    });
  return el(
    "div",
    { class: "fields wide" },
    inputsFor(card.keys, card.id, (key) => problems[key]).choice(offered.labels.contributes, "contributes", choices),
    el("div", {}, tick(offered.labels.leads, card.keys.leads, lead), problem(problems.leads)),
  );
}
