// The strip of messages that stays in view.

import { ask } from "./api.js";
import { button } from "./controls.js";
import { el, redraw } from "./dom.js";
import { isAtRisk } from "./store.js";

const POLL_MS = 300;
const AT_RISK = "This browser's storage is full or blocked, so your changes will be lost when you leave or reload.";

let notice = null;
let compiling = null;

export function clearNotice() {
  notice = null;
}

/** The next change to the document clears a notice, so its `undo` only ever takes back the change that it tells of. */
export function tell(text, { kind = "told", undo, retry } = {}) {
  notice = { text, kind, undo, retry };
  redraw();
}

export const complain = (error) => notice?.retry || tell(error.message, { kind: "error" });

/** Follow the compiling or the loading of the engine, until it is done. */
export async function watchCompiling() {
  ({ compiling } = await ask("status").catch(() => ({})));
  redraw();
  if (typeof compiling === "string") setTimeout(watchCompiling, POLL_MS);
}

/** `save` writes the document to a file. */
export function noticesView(save) {
  const close = button("Close", () => (clearNotice(), redraw()));
  const actions = notice && [notice.undo && button("Undo", notice.undo), notice.retry && button("Try again", notice.retry), close];
  const shown = notice && el("div", { class: notice.kind }, el("span", {}, notice.text), actions);
  return el(
    "div",
    { id: "notices" },
    el("p", { id: "waiting", role: "status" }, compiling),
    el("div", { id: "notice", role: "alert" }, shown),
    el("div", { id: "at-risk", role: "alert" }, isAtRisk() && el("div", { class: "error" }, AT_RISK, button("Save it to a file", save))),
  );
}
