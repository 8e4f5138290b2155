// The strip of messages that stays in view.

import { button, byId, el, fill } from "./dom.js";

export const clearNotice = () => fill(byId("notice"));

function show(className, text, extra) {
  fill(byId("notice"), el("div", { className }, el("span", {}, text), extra, button("Close", clearNotice)));
}

export const complain = (error) => show("error", error.message);

export function offer(text, title, act) {
  show("offer", text, button(title, () => (clearNotice(), act())));
}
