// What survives a reload. Each tab has its own copy, and a new tab starts from the latest.
// The parts are stored apart, so that a tab only ever overwrites the part that its user has changed.

import { fromVersion1 } from "./migrate.js";

const keyOf = (part) => `risus-table-2:${part}`;

function stored(place, key) {
  try {
    return JSON.parse(window[place].getItem(key));
  } catch {
    return null; // storage that is blocked or damaged is the same as none
  }
}

function store(place, part) {
  try {
    window[place].setItem(keyOf(part), JSON.stringify(state[part]));
  } catch {
    // The page works without storage; it only forgets on a reload.
  }
}

function recalled(part, isSound) {
  const copies = ["sessionStorage", "localStorage"].flatMap((place) => [
    stored(place, keyOf(part)),
    fromVersion1(stored(place, "risus-table-1"))?.[part],
  ]);
  return copies.find((copy) => copy && isSound(copy));
}

export const state = {
  view: recalled("view", (view) => ["setup", "fight"].includes(view)) ?? "setup",
  draft: recalled("draft", (draft) => Array.isArray(draft.cards)) ?? null,
  fight: recalled("fight", (fight) => Array.isArray(fight.events)) ?? null,
  history: recalled("history", ({ past, future }) => Array.isArray(past) && Array.isArray(future)) ?? { past: [], future: [] },
};

/** Keep a part for this tab alone. */
export const keepHere = (part) => store("sessionStorage", part);

export const LINK_PREFIX = "#table=";

/** Take any link out of the address, so that a reload does not offer to go back to it. */
export function forgetLink() {
  if (location.hash.startsWith(LINK_PREFIX)) history.replaceState(null, "", location.pathname + location.search);
}

/** Keep a part that the user has just changed, for new tabs too. */
export function keep(part) {
  forgetLink();
  keepHere(part);
  store("localStorage", part);
}

Object.keys(state).forEach(keepHere);
