// Drawing. The views describe the whole page afresh each time, and Preact changes only what differs.
// Strings only ever become text, never markup.

import { h, render } from "../vendor/preact.js";

export const el = h;

export const byId = (id) => document.getElementById(id);

let page = () => [];

export function mount(view) {
  page = view;
  redraw();
}

export function redraw() {
  const focused = document.activeElement;
  render(page(), byId("page"));
  if (focused !== document.activeElement) focused?.focus({ preventScroll: true }); // moving a node blurs it
}

export function focusOn(name) {
  document.querySelector(`[data-key="${CSS.escape(name)}"]`)?.focus();
}

/** An event handler that sets one key of an object, and draws the page again. */
export const setting = (object, key) => (value) => {
  object[key] = value;
  redraw();
};
