// Finding what earlier versions of the page stored. The old copies are left as they are.

const VERSION_1_RULINGS = { turn_order: "listed", team_hits: "one" };

/** Version 1 held everything under one key. Its fights go on under the rulings that they began with. */
function fromVersion1(kept) {
  if (!Array.isArray(kept?.draft?.cards)) return {};
  const { view, draft, fight } = kept;
  const scenario = fight?.scenario && { ...fight.scenario, rules: { ...VERSION_1_RULINGS, ...fight.scenario.rules } };
  return { view, draft, fight: scenario && { ...fight, scenario } };
}

/** A part as each earlier version had it, the latest first. `stored` reads a key. The document was then called a draft. */
export function fromEarlier(part, stored) {
  const name = part === "document" ? "draft" : part;
  return [stored(`risus-table-2:${name}`), fromVersion1(stored("risus-table-1"))[name]];
}
