// The first side's score after every move and roll.

import { note } from "../base/controls.js";
import { el } from "../base/dom.js";

const MOST_DOTS = 80;

export function chart(scores, side) {
  const steps = Math.max(8, scores.length - 1);
  const y = (score) => `${94 - 88 * score}%`;
  const points = scores.map((score, i) => [`${1 + (98 * i) / steps}%`, y(score)]);
  const [from, to] = [scores[0], scores.at(-1)].map((score) => `${Math.round(100 * score)}%`);
  const picture = el(
    "svg",
    { role: "img", "aria-label": `The chance for ${side} has gone from ${from} to ${to}.` },
    [0, 0.5, 1].map((level) => el("line", { class: "level", x1: 0, x2: "100%", y1: y(level), y2: y(level) })),
    points.slice(1).map(([x2, y2], i) => el("line", { class: "path", x1: points[i][0], y1: points[i][1], x2, y2 })),
    points.slice(points.length > MOST_DOTS ? -1 : 0).map(([cx, cy]) => el("circle", { cx, cy, r: 3.5 })),
  );
  const axis = el("div", { class: "axis note", "aria-hidden": true }, ["100%", "50%", "0%"].map((text) => el("span", {}, text)));
  return [el("div", { class: "chart" }, axis, picture), note(`${side}, move by move. Both falling counts as half a win.`)];
}
