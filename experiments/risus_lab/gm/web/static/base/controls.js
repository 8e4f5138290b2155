// The small parts that every view is made of.

import { el } from "./dom.js";

export const note = (...children) => el("p", { class: "note" }, children);

export const badge = (text, kind = "") => el("span", { class: `badge ${kind}` }, text);

export const counted = (number, one, many = `${one}s`) => `${number} ${number === 1 ? one : many}`;

/** The second click of a double click is ignored: by then something else may lie under the pointer. */
export const button = (text, act, attributes = {}) =>
  el("button", { type: "button", onclick: (event) => event.detail > 1 || act(), ...attributes }, text);

export const link = (text, act, attributes = {}) => button(text, act, { class: "quiet", ...attributes });

export const problem = (text) => text && el("p", { class: "error" }, text);

export const warning = (text) => text && el("p", { class: "warning" }, text);

export const field = (label, control) => el("label", { class: "field" }, el("span", {}, label), control);

export const fields = (...children) => el("div", { class: "fields" }, children);

export const row = (...children) => el("div", { class: "row" }, children);

export const panel = (title, attributes, ...children) =>
  el("section", { class: "panel", "aria-label": title, ...attributes }, children);

export const bar = (...shares) =>
  el("span", { class: "bar" }, shares.map((share) => el("span", { style: { width: `${100 * share}%` } })));

export function tick(text, checked, set, { title, ...attributes } = {}) {
  const onchange = (event) => set(event.target.checked);
  return el("label", { class: "tick", title }, el("input", { type: "checkbox", checked: Boolean(checked), onchange, ...attributes }), text);
}

/** `choices` are [value, text] pairs. */
export function select(choices, current, set, attributes = {}) {
  const value = String(Math.max(0, choices.findIndex(([choice]) => choice === current)));
  const onchange = (event) => set(choices[event.target.selectedIndex][0]);
  return el("select", { value, onchange, ...attributes }, choices.map(([, text], i) => el("option", { value: String(i) }, text)));
}

/** Choices whose values are their own texts. */
export const plainly = (names) => names.map((name) => [name, name]);

/** A section that folds away. It opens by itself while `open` is true, and never closes by itself. */
export const fold = (title, open, ...children) => el("details", { ref: (node) => node && open && (node.open = true) }, el("summary", {}, title), children);

/** A table of text. Each row's first cell is its heading. */
export function tableOf({ headings, rows }) {
  const rowView = ([first, ...rest]) => el("tr", {}, el("th", { scope: "row" }, first), rest.map((text) => el("td", {}, text)));
  const head = el("tr", {}, headings.map((text) => el("th", { scope: "col" }, text)));
  return el("table", {}, el("thead", {}, head), el("tbody", {}, rows.map(rowView)));
}
