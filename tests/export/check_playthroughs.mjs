// Replays an export's playthroughs, and fails at the first difference: node check_playthroughs.mjs FOLDER [FILE]
import { deepStrictEqual as same } from "node:assert";
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const [folder, file = `${folder}/vectors.json`] = process.argv.slice(2);
const { start, restore, describe } = await import(pathToFileURL(`${folder}/npc.mjs`));
const { playthroughs } = JSON.parse(readFileSync(file, "utf-8"));

function left({ fighters, rules }) {
  const dice = fighters.map(({ cliches }) => cliches.map((cliche) => cliche.dice));
  return rules.system === "advanced" ? { dice, health: fighters.map((each) => (each.fights_away ? 0 : each.health)) } : { dice };
}

let steps = 0;
for (const playthrough of playthroughs) {
  // One fight rolls its own dice, and the other is given them. The first is saved and restored halfway.
  let own = await start(playthrough.opening);
  const given = await start({ ...playthrough.opening, seed: 12345 });
  let expected = left(own.state);
  for (const [number, step] of playthrough.steps.entries()) {
    if (number === Math.floor(playthrough.steps.length / 2)) own = await restore(JSON.parse(JSON.stringify(own.save())));
    if (step.move) {
      same([own.side, own.state.question, own.moves.length], [step.side, step.question, step.legal]);
      if (step.question !== "form") same(describe(own.state).moves, own.moves); // a state does not say who must team up
      same(own.play(step.move), given.play(step.move));
    } else {
      same([own.side, own.dice.roll], [null, step.roll]);
      same(own.roll(), given.roll(step.dice));
    }
    expected = step.left ?? expected;
    same(left(own.state), expected);
    steps++;
  }
  same([own.score, given.score], [playthrough.score, playthrough.score]);
}
console.log(steps);
