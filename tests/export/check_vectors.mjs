// Runs an exported module on its test vectors, and prints what it made of each: node check_vectors.mjs FOLDER
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const folder = process.argv[2];
const { choose, describe, rate } = await import(pathToFileURL(`${folder}/npc.mjs`));
const { vectors } = JSON.parse(readFileSync(`${folder}/vectors.json`, "utf-8"));
const found = vectors.map(({ state, level, temperament }) => ({
  ...describe(state),
  rated: rate(state, { level, temperament }),
  best: choose(state, { temperament }),
}));
console.log(JSON.stringify(found));
