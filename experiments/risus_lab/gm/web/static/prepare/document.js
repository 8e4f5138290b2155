// The document: the party, the encounters and the rules. Every change to it can be undone.

import { Answer, ask } from "../base/api.js";
import { redraw } from "../base/dom.js";
import { clearNotice, complain } from "../base/notices.js";
import { keep, keepHere, state } from "../base/store.js";

const SAME_EDIT_MS = 2000; // typing in one box with no longer pause is undone as one
const MOST_UNDOS = 100;
const UNREAD = { about: {}, problems: {}, failures: {}, doubts: [] };

export const newId = () => crypto.getRandomValues(new Uint32Array(2)).join("");

/** The encounter that is open. */
export const scene = () => state.document.encounters.find(({ id }) => id === state.at) ?? state.document.encounters[0];

export function openScene({ id }) {
  state.at = id;
  keep("at");
  redraw();
}

export const isPlayed = ({ stage }) => stage === "played" || stage === "rested";

export const calledOf = (member) => member.name.trim() || member.cliches[0]?.name || "A character";

/** The party, with everyone who joins it in any encounter. */
export const wholeParty = () => [...state.document.party, ...state.document.encounters.flatMap(({ joins }) => joins)];

/** Those who have joined the party before the open encounter. */
export function joined() {
  const { encounters } = state.document;
  const isBefore = (other, place) => other !== scene() && (place < encounters.indexOf(scene()) || other.stage);
  return encounters.filter(isBefore).flatMap(({ joins }) => joins);
}

/** A request about the open encounter. */
export const atScene = () => ({ document: state.document, at: scene().id });

/** What the server makes of the document. */
export const reader = new Answer("read");

export function reading() {
  const { failure } = reader.value ?? {};
  return failure ? { ...UNREAD, failures: { fight: failure, forecast: failure } } : (reader.value ?? UNREAD);
}

let lastTyped = {};
export let changes = 0; // how many there have been, by which a report of one knows that it is old

function changed() {
  changes += 1;
  keep("document");
  keepHere("history");
  clearNotice();
  redraw();
}

/** Make a change to `state.document`. `typingIn` names the box, if it is one of a run of keystrokes. */
export function change(make, typingIn) {
  const before = JSON.stringify(state.document);
  make();
  if (JSON.stringify(state.document) === before) return redraw();
  for (const member of [...state.document.party, ...scene().foes]) {
    member.stand_in &&= before.includes(JSON.stringify(member)); // once it is edited, it is the GM's own
  }
  const continued = typingIn && typingIn === lastTyped.box && Date.now() - lastTyped.at < SAME_EDIT_MS;
  if (!continued) state.history.past = [...state.history.past, before].slice(-MOST_UNDOS);
  state.history.future = [];
  lastTyped = { box: typingIn, at: Date.now() };
  changed();
}

export const replaceDocument = (document) => change(() => (state.document = structuredClone(document)));

let amending = Promise.resolve();
export let amendments = 0; // that are under way

/** Have the server change the document, and return its answer. If the GM changes it meanwhile, the server is asked again. */
export function amend(route, request) {
  const amended = async () => {
    const before = JSON.stringify(state.document);
    const answer = await ask(route, { ...request, document: state.document });
    if (JSON.stringify(state.document) !== before) return amended();
    replaceDocument(answer.document);
    return answer;
  };
  amendments += 1;
  redraw();
  const done = amending.then(amended).finally(() => {
    amendments -= 1;
    redraw();
  });
  amending = done.catch(() => {});
  return done;
}

/** The document for what an earlier release stored. Text that cannot be read goes into the boxes for pasting. */
export async function upToDate(held, from_a_first_link = false) {
  if (!held.cards) return held;
  const { document, unread } = await ask("earlier", { draft: held, from_a_first_link });
  Object.assign(state.typed, { party: unread[0], [`foes ${document.encounters[0].id}`]: unread[1] });
  keep("typed");
  return document;
}

async function travel(from, to) {
  await amending;
  if (!from.length) return;
  const document = await upToDate(JSON.parse(from.pop()));
  to.push(JSON.stringify(state.document));
  state.document = document;
  lastTyped = {};
  changed();
}

export const undo = () => travel(state.history.past, state.history.future).catch(complain);

export const redo = () => travel(state.history.future, state.history.past).catch(complain);
