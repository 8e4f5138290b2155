// Reading what earlier versions of the page stored. The old copy is left as it is.

const VERSION_1_RULINGS = { turn_order: "listed", team_hits: "one" };

/** Version 1 held everything under one key. Its fights go on under the rulings that they began with. */
export function fromVersion1(kept) {
  if (!Array.isArray(kept?.draft?.cards)) return null;
  const { view, draft, fight } = kept;
  const cards = draft.cards.map((card, i) => ({ ...card, id: `kept-${i}` }));
  const scenario = fight?.scenario && { ...fight.scenario, rules: { ...VERSION_1_RULINGS, ...fight.scenario.rules } };
  const party = cards.filter((card) => card.side === 0).map((card) => card.id);
  return { view, draft: { ...draft, cards }, fight: scenario && { ...fight, scenario, party } };
}
