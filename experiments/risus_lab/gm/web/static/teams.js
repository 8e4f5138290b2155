// Whether a side teams up, and a team that is formed already.

import { offered } from "./api.js";
import { problem, tick } from "./controls.js";
import { el } from "./dom.js";
import { change, readingOf } from "./draft.js";
import { inputsFor } from "./inputs.js";
import { state } from "./store.js";

const TEAMING = [[undefined, "Only if they are characters"], ["may", "May"], ["always", "Always"], ["never", "Never"]];

const cardsOf = (side) => state.draft.cards.filter((card) => card.side === side);
const opensTheFight = (card) => !card.sits_out && (card.keys.wave ?? 1) === 1;
const isFormed = (side) => cardsOf(side).some((card) => card.keys.contributes || card.keys.leads);

/** The card's usable clichés with the dice that they have left, most first. A card that is not read yet has none. */
function usableCliches(card) {
  const { cliches } = readingOf(card);
  const usable = cliches.filter(({ name }) => !card.marks.unusable?.includes(name));
  if (cliches.length && !usable.length) return [{ name: offered.on_loan, dice: 0 }];
  return usable.map(({ name, on_sheet }) => ({ name, dice: card.dice[name] ?? on_sheet })).sort((one, other) => other.dice - one.dice);
}

/** Everyone brings its highest cliché, and the highest of those leads. */
function form(side) {
  const members = cardsOf(side).filter((card) => opensTheFight(card) && usableCliches(card).length);
  for (const card of members) card.keys.contributes = usableCliches(card)[0].name;
  const [leader] = members.sort((one, other) => usableCliches(other)[0].dice - usableCliches(one)[0].dice);
  if (leader) leader.keys.leads = true;
}

function unform(side) {
  for (const card of cardsOf(side)) {
    delete card.keys.contributes;
    delete card.keys.leads;
  }
}

/** A side's controls. A lone fighter has none, nor has advanced combat, unless one was set and so may need clearing. */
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
  if (!isFormed(card.side) || !(opensTheFight(card) || card.keys.contributes || card.keys.leads)) return null;
  const choices = [[undefined, "Choose a cliché"], ...usableCliches(card).map(({ name }) => [name, name])];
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
