// The end of a fight: its review, and taking the party on to the next.

import { ask, Question } from "./api.js";
import { button, field, note, problem, select } from "./controls.js";
import { el, redraw } from "./dom.js";
import { change, currentScenario } from "./draft.js";
import { played, table } from "./fight.js";
import { complain, tell } from "./notices.js";
import { startAfresh } from "./rules.js";
import { keep, state } from "./store.js";

const question = new Question();
let review = {}; // the `view` and `side` that it is of, and the server's answer once that has come

async function fetchReview(side) {
  const asked = (review = { view: table.view, side });
  const answer = await question.ask("review", { ...played(), side });
  if (!answer) return;
  Object.assign(asked, answer);
  redraw();
}

function reviewView() {
  const { view } = table;
  const { npcs } = state.fight;
  if (review.view !== view) fetchReview(npcs[0] && !npcs[1] ? 1 : 0);
  const row = ([name, points]) => el("tr", {}, el("th", { scope: "row" }, name), el("td", {}, points));
  return el(
    "div",
    { id: "review", "aria-busy": question.waiting },
    el("h3", {}, (review.exact ?? view.exact) ? "Review" : "Review (estimated)"),
    field("For", select(view.sides.map((name, side) => [side, name]), review.side, fetchReview)),
    problem(review.failure),
    question.waiting && note("Working it out…"),
    review.rows && [
      el("table", {}, el("tbody", {}, review.rows.map(row))),
      note("A win is 100 points, and both falling is 50."),
      review.remarks.map((remark) => el("p", {}, remark)),
    ],
  );
}

async function keepParty(toSheets) {
  await currentScenario();
  const { draft, fight } = state;
  const { cards, party, told } = await ask("party", { ...played(), draft, party: fight.party });
  change(() => {
    state.draft.cards = cards;
    startAfresh(state.draft);
  });
  fight.party = party;
  keep("fight");
  toSheets();
  tell(told);
}

export const endingView = (toSheets) => [
  button("Keep the party, with its wounds, for the next fight", () => keepParty(toSheets).catch(complain), { class: "primary large" }),
  reviewView(),
];
