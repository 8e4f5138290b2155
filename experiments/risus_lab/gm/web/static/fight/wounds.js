// The end of a fight puts its wounds on the party. The fight's record then has `wounds`: the party `before` and `after`
// that, and how its encounter stood. So they can be taken back, and whatever the GM has changed since is left alone.

import { redraw } from "../base/dom.js";
import { keep, state } from "../base/store.js";
import { amend, change, wholeParty } from "../prepare/document.js";
import { replay } from "./table.js";

export const sceneFought = () => state.document.encounters.find(({ id }) => id === state.fight.at);

/** Whether the adventure still has anyone who fought. A fight of an earlier release does not say who did. */
export function hasItsParty() {
  const roles = Object.values(state.fight.cast ?? {});
  return !roles.length || wholeParty().some((member) => roles.some(({ id }) => id === member.id));
}

/** Whether the document has this fight's wounds. They came with its story, and the GM may have undone both. */
export function areWoundsOn() {
  const { wounds } = state.fight;
  return Boolean(wounds) && (!sceneFought() || sceneFought().stories.length > wounds.stories);
}

/** Whether the party has moved on, as by a rest, so that the wounds can no longer be told apart. */
export const isSettled = () => areWoundsOn() && Boolean(sceneFought()) && sceneFought().stage !== "played";

export async function putWoundsOnParty() {
  const { fight } = state;
  if (areWoundsOn()) return;
  const { stage = null, opening = null, stories = [] } = sceneFought() ?? {};
  const before = structuredClone(wholeParty());
  await amend("wounds", { ...replay(), at: fight.at, cast: fight.cast });
  fight.wounds = { before, after: structuredClone(wholeParty()), stage, opening, stories: stories.length };
  keep("fight");
  redraw();
}

const withId = (parts, { id }) => parts.find((part) => part.id === id);

function takeBack(member, before, after) {
  for (const chip of member.cliches) {
    const taken = withId(after.cliches, chip)?.lost - withId(before.cliches, chip)?.lost;
    if (taken) chip.lost = Math.min(Math.max(0, chip.lost - taken), chip.dice);
  }
  for (const key of Object.keys({ ...before.keys, ...after.keys })) {
    if (JSON.stringify(member.keys[key]) !== JSON.stringify(after.keys[key])) continue;
    if (key in before.keys) member.keys[key] = before.keys[key];
    else delete member.keys[key];
  }
  member.brings ??= before.brings;
}

export function takeWoundsBack() {
  if (!areWoundsOn() || isSettled()) return;
  const { before, after, stage, opening, stories } = state.fight.wounds;
  const encounter = sceneFought();
  delete state.fight.wounds;
  keep("fight");
  change(() => {
    for (const member of wholeParty()) if (withId(before, member)) takeBack(member, withId(before, member), withId(after, member));
    if (encounter) Object.assign(encounter, { stage, opening, stories: encounter.stories.slice(0, stories) });
  });
}
