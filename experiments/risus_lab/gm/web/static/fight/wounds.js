// The end of a fight puts its wounds on the party. The fight's record notes how things were `before`, so that they can be taken back.

import { keep, state } from "../base/store.js";
import { amend, change, wholeParty } from "../prepare/document.js";
import { played } from "./table.js";

export const sceneFought = () => state.document.encounters.find(({ id }) => id === state.fight.at);

/** Whether the document has this fight's wounds. The GM may have undone that there. */
export function areWoundsOn() {
  const { before } = state.fight;
  return Boolean(before) && (!sceneFought() || sceneFought().stories.length > before.stories);
}

export async function putWoundsOnParty() {
  const { fight } = state;
  const { stage = null, opening = null, stories = [] } = sceneFought() ?? {};
  const before = structuredClone({ party: wholeParty(), stage, opening, stories: stories.length });
  await amend("wounds", { ...played(), at: fight.at, cast: fight.cast });
  fight.before = before;
  keep("fight");
}

export function takeWoundsBack() {
  if (!areWoundsOn()) return;
  const { party, stage, opening, stories } = state.fight.before;
  const lostThen = new Map(party.flatMap(({ cliches }) => cliches.map((chip) => [chip.id, chip.lost])));
  const encounter = sceneFought();
  delete state.fight.before;
  keep("fight");
  change(() => {
    for (const member of wholeParty()) {
      const { keys, brings } = party.find(({ id }) => id === member.id) ?? member;
      Object.assign(member, { keys, brings });
      for (const chip of member.cliches) chip.lost = lostThen.has(chip.id) ? lostThen.get(chip.id) : chip.lost;
    }
    if (encounter) Object.assign(encounter, { stage, opening, stories: encounter.stories.slice(0, stories) });
  });
}
