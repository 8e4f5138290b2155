// Taking the party through the open encounter: its check, its fight, and its rest.

import { ask } from "../base/api.js";
import { button, link, row } from "../base/controls.js";
import { complain, tell } from "../base/notices.js";
import { state } from "../base/store.js";
import { newSeed } from "../fight/dice.js";
import { beginFight, playOut, showView } from "../fight/table.js";
import { amend, atScene, change, isPlayed, openScene, reader, reading, scene, undo } from "./document.js";
import { titleOf } from "./encounters.js";
import { restText } from "./inputs.js";

export const usualRest = () => state.document.rules.recover ?? "all";

/** Returns whether the fight has begun. */
export async function runFight() {
  const at = scene().id;
  const { fight, failures } = await ask("read", atScene());
  if (!fight) throw new Error(failures.fight);
  return beginFight({ ...fight, at });
}

async function rollCheck({ id }) {
  tell((await amend("check", { at: id, seed: newSeed() })).told, { undo });
}

const following = (encounter) => {
  const { encounters } = state.document;
  return encounters.slice(encounters.indexOf(encounter) + 1).find(({ stage }) => stage !== "rested");
};

/** The button that gives the party an encounter's rest, and opens the next. */
export function restButton(encounter, attributes) {
  const rest = encounter.rest ?? usualRest();
  const next = following(encounter);
  const rested = async () => {
    await amend("rest", { at: encounter.id });
    openScene(next ?? encounter);
    showView("setup");
    if (rest) tell(`The party has had ${restText(rest)}.`, { undo });
  };
  const taking = rest ? `Take ${restText(rest)}` : "No rest";
  return button(next ? `${taking}, and go on to ${titleOf(next)}` : rest ? taking : "Finish", () => rested().catch(complain), attributes);
}

export function runningView(encounter) {
  const { check, foes, stage } = encounter;
  const primary = { class: "primary" };
  if (check && !stage) {
    const roll = button("Roll the check", () => rollCheck(encounter).catch(complain), primary);
    return row(roll, link("We rolled it ourselves", () => change(() => (encounter.stage = "checked"))));
  }
  const isOver = isPlayed(encounter);
  const cannot = { disabled: reader.isFresh && !reading().fight };
  const run = () => runFight().catch(complain);
  const fightButtons = foes.length > 0 && [
    button(isOver ? "Run it again" : "Run this fight", run, { id: "run", ...cannot, ...(isOver ? {} : primary) }),
    !isOver && button("Play it out", async () => (await run()) && playOut(), cannot),
  ];
  const isEmptyAndAlone = !foes.length && !stage && state.document.encounters.length === 1;
  const mayRest = stage !== "rested" && (isOver || !foes.length) && !isEmptyAndAlone;
  const again = isOver && link("Mark it as not played", () => change(() => (encounter.stage = null)));
  return row(mayRest && restButton(encounter, primary), fightButtons, again);
}
