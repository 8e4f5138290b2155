// ---- The network. A game that runs the ONNX model has no need of this part ----

import { DATA } from "./data.mjs";
import { bytesOf, lookUp, sum, upTo } from "./helpers.mjs";

/** For each move: its score, and measures of the fight's length, of what is kept and of the foes felled. */
export function run(system, inputs) {
  const layers = lookUp(DATA.networks, system, "system");
  const layer = (name, row) => through(layers[name], row);
  const rectified = (row) => row.map((each) => Math.max(each, 0));
  const addUp = (rows, owners, owner) => rows[0].map((_, column) => sum(upTo(rows.length), (i) => (owners[i] === owner ? rows[i][column] : 0)));
  const [[fight], fighters, cliches, moves] = ["fight", "fighters", "cliches", "moves"].map((name) => inputs[name].map((row) => row.map(Math.asinh)));

  const eachCliche = cliches.map((row) => rectified(layer("cliche", row)));
  const eachFighter = fighters.map((row, place) => rectified(layer("fighter", [...row, ...addUp(eachCliche, inputs.fighter_of, place)])));
  const eachMember = eachFighter.map((row) => rectified(layer("group", row)));
  const groups = upTo(5).flatMap((group) => addUp(eachMember, inputs.group_of, group));
  const context = layer("context", rectified(layer("summary", rectified(layer("fight", [...fight, ...groups])))));
  return moves.map((row) => {
    const inContext = rectified(layer("move", row).map((each, i) => each + context[i]));
    const [logit, ...rest] = layer("prospects", rectified(layer("deeper", inContext)));
    return [1 / (1 + Math.exp(-logit)), ...rest];
  });
}

/** A layer's weights are 16-bit multiples of its `step`, a row for each input and then a row of biases. */
function through(layer, row) {
  const weights = (layer.weights ??= new Int16Array(bytesOf(layer.steps).buffer));
  const totals = new Array(layer.width).fill(0);
  [...row, 1].forEach((input, i) => {
    for (let column = 0; input && column < layer.width; column++) totals[column] += input * weights[i * layer.width + column];
  });
  return totals.map((total) => total * layer.step);
}
