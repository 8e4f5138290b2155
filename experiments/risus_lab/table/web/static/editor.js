// The draft: both sides' cards and the rules, read again by the server after every change.

import { advise, outdate } from "./advice.js";
import { ask } from "./api.js";
import { blankCard, cardView } from "./card.js";
import { button, byId, el, fill, focusOn } from "./dom.js";
import { offer } from "./notices.js";
import { rulesView } from "./rules.js";
import { remember, state } from "./store.js";

const PAUSE_MS = 300;
const MAX_FIGHTERS = 12;
const UNREAD = { name: null, cliches: [], warnings: [], error: null };
const SIDES = [
  { title: "Your side", usual: "Heroes", add: "Add an ally" },
  { title: "The other side", usual: "Foes", add: "Add a foe" },
];

const readings = new WeakMap();
let views = [];
let rules;
let timer;
let edits = 0;
let latest = Promise.resolve(null);

function showReadings() {
  const known = state.draft.cards.map((card) => readings.get(card) ?? UNREAD);
  views.forEach((view, i) => view.show(known[i]));
  rules.show(known);
}

async function read() {
  const edition = edits;
  const answer = await ask("read", state.draft).catch((error) => ({ cards: [], scenario: null, error: error.message }));
  if (edition === edits) {
    answer.cards.forEach((reading, i) => readings.set(state.draft.cards[i], reading));
    showReadings();
    byId("run").disabled = byId("save").disabled = !answer.scenario;
    advise(answer.scenario, answer.error);
  }
  return answer.scenario;
}

function readNow() {
  clearTimeout(timer);
  timer = null;
  latest = read();
}

/** The scenario with every change so far, or null if the draft doesn't make one. */
export function currentScenario() {
  if (timer) readNow();
  return latest;
}

const edit = {
  changed() {
    edits += 1;
    remember();
    outdate();
    clearTimeout(timer);
    timer = setTimeout(readNow, PAUSE_MS);
  },
  rebuilt() {
    build();
    edit.changed();
  },
};

function sidePanel({ title, usual, add }, side) {
  const { cards, sides } = state.draft;
  const own = views.filter((_, i) => cards[i].side === side);
  const name = el("input", { type: "text", value: sides[side], placeholder: usual, label: `Name of ${title.toLowerCase()}` });
  name.oninput = () => {
    sides[side] = name.value;
    edit.changed();
  };
  const addCard = () => {
    cards.push(blankCard(side));
    edit.rebuilt();
    focusOn(`card${cards.length - 1}-sheet`);
  };
  return el(
    "section",
    { className: `panel side side-${side}`, label: title },
    el("div", { className: "spread" }, el("h2", {}, title), (own.length > 1 || sides[side]) && name),
    own.map((view) => view.node),
    button(add, addCard, { disabled: cards.length >= MAX_FIGHTERS, data: { key: `add-${side}` } }),
  );
}

function build() {
  const { draft } = state;
  views = draft.cards.map((card, i) => {
    const remove = () => {
      replaceDraft({ ...draft, cards: draft.cards.filter((other) => other !== card) }, "Fighter removed.");
      focusOn(`add-${card.side}`);
    };
    const alone = draft.cards.filter((other) => other.side === card.side).length === 1;
    return cardView(card, `card${i}`, edit, { advanced: draft.rules.system === "advanced", remove: !alone && remove });
  });
  rules = rulesView(draft, edit);
  showReadings();
  fill(byId("sides"), el("div", { className: "pair" }, SIDES.map(sidePanel)));
  fill(byId("rules"), rules.nodes);
}

/** With a message, offer to put back the draft that this one replaces. */
export function replaceDraft(draft, message) {
  const before = state.draft;
  state.draft = draft;
  edit.rebuilt();
  readNow();
  if (message) offer(message, "Put back what was here", () => replaceDraft(before));
}
