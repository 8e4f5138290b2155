// What survives a reload. Each tab has its own copy, and a new tab starts from the latest.
// The parts are stored apart, so that a tab only ever overwrites the part that its user has changed.

import { fromEarlier } from "./migrate.js";

const PLACES = ["sessionStorage", "localStorage"];
const keyOf = (part) => `risus-table-3:${part}`;

function stored(place, key) {
  try {
    return JSON.parse(window[place].getItem(key));
  } catch {
    return null; // storage that is blocked or damaged is the same as none
  }
}

function recalled(part, isSound) {
  const copies = PLACES.flatMap((place) => [stored(place, keyOf(part)), ...fromEarlier(part, (key) => stored(place, key))]);
  return copies.find((copy) => copy && isSound(copy));
}

export const state = {
  view: recalled("view", (view) => ["setup", "fight"].includes(view)) ?? "setup",
  // An earlier release's has `cards`, until the page has had it converted.
  document: recalled("document", (held) => Array.isArray(held.encounters ?? held.cards)) ?? null,
  at: recalled("at", (id) => typeof id === "string") ?? null, // the encounter that is open
  typed: recalled("typed", (boxes) => typeof boxes === "object") ?? {}, // by roster, text that is not imported yet
  fight: recalled("fight", (fight) => Array.isArray(fight.events)) ?? null,
  history: recalled("history", ({ past, future }) => Array.isArray(past) && Array.isArray(future)) ?? { past: [], future: [] },
};

const unkept = new Set(); // each place and part that the browser last refused

/** Whether closing the page would lose something. */
export const isAtRisk = () => unkept.size > 0;

function store(place, part) {
  try {
    window[place].setItem(keyOf(part), JSON.stringify(state[part]));
    unkept.delete(`${place} ${part}`);
  } catch {
    if (part === "document" || part === "fight") unkept.add(`${place} ${part}`);
  }
}

/** Keep a part for this tab alone. */
export const keepHere = (part) => store("sessionStorage", part);

export const LINK_PREFIX = "#table=";

export const address = { isOpening: location.hash.startsWith(LINK_PREFIX) }; // whether it has a link that is not yet opened

/** Take any link out of the address, so that a reload does not offer to go back to it. One that is still opening stays. */
export function forgetLink() {
  if (!address.isOpening && location.hash.startsWith(LINK_PREFIX)) history.replaceState(null, "", location.pathname + location.search);
}

/** Whether the browser has promised not to clear what it keeps. It is null until the GM has entered something. */
export let isLasting = null;

async function askToLast() {
  isLasting = false;
  isLasting = Boolean(await navigator.storage?.persist?.().catch(() => false));
}

/** Keep a part that the user has just changed, for new tabs too. */
export function keep(part) {
  forgetLink();
  for (const place of PLACES) store(place, part);
  if (part === "document" && isLasting === null) askToLast();
}

for (const part of Object.keys(state)) if (state[part]) keepHere(part);

addEventListener("beforeunload", (event) => isAtRisk() && event.preventDefault());
