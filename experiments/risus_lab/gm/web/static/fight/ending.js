// The end of a fight: what it has cost the party, the way on, and the review.

import { Answer } from "../base/api.js";
import { button, field, link, note, problem, select } from "../base/controls.js";
import { el, setting } from "../base/dom.js";
import { complain } from "../base/notices.js";
import { state } from "../base/store.js";
import { amendments } from "../prepare/document.js";
import { restButton } from "../prepare/running.js";
import { replay, showView, table } from "./table.js";
import { areWoundsOn, hasItsParty, isSettled, putWoundsOnParty, sceneFought, takeWoundsBack } from "./wounds.js";

const review = new Answer("review");
const chosen = { side: null };

function reviewView() {
  const { npcs } = state.fight;
  const side = chosen.side ?? (npcs[0] && !npcs[1] ? 1 : 0);
  review.want({ ...replay(), side });
  const shown = review.isFresh ? review.value : {};
  const row = ([name, points]) => el("tr", {}, el("th", { scope: "row" }, name), el("td", {}, points));
  return el(
    "div",
    { id: "review", "aria-busy": !review.isFresh },
    el("h3", {}, shown.exact === false ? "Review (estimated)" : "Review"),
    field("For", select(table.view.sides.map((name, place) => [place, name]), side, setting(chosen, "side"))),
    problem(shown.failure),
    !review.isFresh && note("Working it out…"),
    shown.rows && [
      el("table", {}, el("tbody", {}, shown.rows.map(row))),
      note("A win is 100 points, and both falling is 50."),
      shown.remarks.map((remark) => el("p", {}, remark)),
    ],
  );
}

function woundsView() {
  if (table.busy || amendments) return null;
  const large = { class: "primary large" };
  const back = button("Back to the adventure", () => showView("setup"), large);
  if (!hasItsParty()) return [note("Those who fought are no longer in the party, so nobody takes their wounds."), back];
  if (isSettled()) return back;
  if (!areWoundsOn()) return button("Put the wounds on the party", () => putWoundsOnParty().catch(complain), { class: "large" });
  return [
    el("p", {}, "The wounds went onto the party, with whatever it spent. ", link("Take them back", takeWoundsBack)),
    sceneFought() ? restButton(sceneFought(), large) : back,
  ];
}

export const endingView = () => [el("div", { id: "wounds" }, woundsView()), reviewView()];
