// What survives a reload. Each tab has its own copy, and a new tab starts from the latest.

const KEY = "risus-table-1";
const PLACES = ["sessionStorage", "localStorage"];

function recalled() {
  for (const place of PLACES) {
    try {
      const kept = JSON.parse(window[place].getItem(KEY));
      if (Array.isArray(kept?.draft?.cards)) return kept;
    } catch {
      // Storage that is blocked or damaged is the same as none.
    }
  }
  return {};
}

export const state = { view: "setup", draft: null, fight: null, ...recalled() };

export function remember() {
  for (const place of PLACES) {
    try {
      window[place].setItem(KEY, JSON.stringify(state));
    } catch {
      // The page works without storage; it only forgets on a reload.
    }
  }
}
