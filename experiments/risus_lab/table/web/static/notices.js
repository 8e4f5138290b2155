// The strip of messages that stays in view.

import { ask } from "./api.js";
import { button } from "./controls.js";
import { el, redraw } from "./dom.js";

const POLL_MS = 1000;

let notice = null;
let compiling = null;

export function clearNotice() {
  notice = null;
}

export function tell(text, kind = "told") {
  notice = { text, kind };
  redraw();
}

export const complain = (error) => tell(error.message, "error");

/** Follow the server's compiling until it is done. */
export async function watchCompiling() {
  ({ compiling } = await ask("status").catch(() => ({})));
  redraw();
  if (typeof compiling === "string") setTimeout(watchCompiling, POLL_MS);
}

export function noticesView() {
  const close = button("Close", () => (clearNotice(), redraw()));
  return el(
    "div",
    { id: "notices" },
    el("p", { id: "waiting", role: "status" }, compiling),
    el("div", { id: "notice", role: "alert" }, notice && el("div", { class: notice.kind }, el("span", {}, notice.text), close)),
  );
}
