// The draft: both sides' cards and the rules. Every change can be undone, and is read again by the server.

import { advise, outdateAdvice } from "./advice.js";
import { Question } from "./api.js";
import { focusOn, redraw } from "./dom.js";
import { foretell, outdateForecast } from "./forecast.js";
import { clearNotice } from "./notices.js";
import { keep, keepHere, state } from "./store.js";

const PAUSE_MS = 300; // in typing, before the server is asked
const SAME_EDIT_MS = 2000; // typing in one box with no longer pause is undone as one
const MOST_UNDOS = 100;
const UNREAD = { name: null, heads: 0, cliches: [], warnings: [], notes: [], facts: [], sidekicks: [], problems: {} };

/** What the server last made of the draft. */
export let reading = { cards: [], foes: [], scenario: null, error: null, problems: {} };

const question = new Question();
let timer = null;
let lastRead = Promise.resolve();
let lastTyped = {};
let settled = null; // a card as it stood before the typing that is going on in its sheet

export const readingOf = (card) => reading.cards.find(({ id }) => id === card.id) ?? UNREAD;

/** The server's draft has ticks moved to renamed clichés, and a card for each character of a pasted roster. */
function adopt(draft, edited) {
  const known = new Set(state.draft.cards.map((card) => card.id));
  const lastNew = draft.cards.findLast((card) => !known.has(card.id));
  const typing = document.activeElement?.matches("textarea");
  state.draft = draft;
  (edited ? keep : keepHere)("draft");
  redraw();
  if (lastNew && typing) focusOn(`${lastNew.id}-sheet`)?.setSelectionRange(lastNew.text.length, lastNew.text.length);
}

async function read(edited) {
  const answer = await question.ask("read", state.draft);
  if (!answer) return;
  reading = answer.failure ? { ...reading, scenario: null, error: answer.failure } : answer;
  foretell(reading.scenario);
  advise(reading.scenario, reading.error);
  if (answer.draft) adopt(answer.draft, edited);
}

export function readNow(edited = false) {
  clearTimeout(timer);
  timer = null;
  lastRead = read(edited);
}

/** The scenario with every change so far, or null if the draft doesn't make one. */
export async function currentScenario() {
  while (timer || question.waiting) {
    if (timer) readNow(true);
    await lastRead;
  }
  return reading.scenario;
}

function changed(pause) {
  settleSheet();
  keep("draft");
  keepHere("history");
  question.withdraw();
  clearTimeout(timer);
  timer = setTimeout(() => readNow(true), pause);
  outdateForecast();
  outdateAdvice();
  clearNotice();
  redraw();
}

/** Make a change to `state.draft`. `typingIn` names the box, if it is one of a run of keystrokes. */
export function change(make, typingIn) {
  const before = JSON.stringify(state.draft);
  make();
  if (JSON.stringify(state.draft) === before) return;
  const continued = typingIn && typingIn === lastTyped.box && Date.now() - lastTyped.at < SAME_EDIT_MS;
  if (!continued) state.history.past = [...state.history.past, before].slice(-MOST_UNDOS);
  state.history.future = [];
  lastTyped = { box: typingIn, at: Date.now() };
  changed(typingIn ? PAUSE_MS : 0);
}

/** Change a card's sheet. Ticks and wounds are followed from the settled sheet, and never through a half-typed one. */
export function retype(card, text, typingIn) {
  const before = settled?.id === card.id ? settled : structuredClone(card);
  change(() => Object.assign(card, structuredClone(before), { text }), typingIn);
  settled = typingIn ? before : null;
}

export function settleSheet() {
  settled = null;
}

export const replaceDraft = (draft) => change(() => (state.draft = structuredClone(draft)));

function travel(from, to) {
  if (!from.length) return;
  to.push(JSON.stringify(state.draft));
  state.draft = JSON.parse(from.pop());
  lastTyped = {};
  changed(0);
}

export const undo = () => travel(state.history.past, state.history.future);

export const redo = () => travel(state.history.future, state.history.past);
