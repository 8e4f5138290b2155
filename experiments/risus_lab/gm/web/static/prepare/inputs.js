// Controls that each edit one key of a part of the document.

import { field, select, tick } from "../base/controls.js";
import { el } from "../base/dom.js";
import { change } from "./document.js";

const RESTS = [0, 1, 2, 3, 4, 5, "all"];

export const restText = (rest) => (rest === "all" ? "a full rest" : rest ? `a rest of ${rest}` : "no rest");

/** The rests to choose from. A file may have set another. */
export const restChoices = (current) => [...new Set([...RESTS, current ?? 0])].map((rest) => [rest, restText(rest)]);

/** A box of text. `name` tells it from others on the page. */
export const textBox = (name, value, set, attributes) =>
  el("input", { type: "text", value, "data-key": name, oninput: ({ target }) => change(() => set(target.value), name), ...attributes });

/** A box that takes only a whole number. An empty one gives null. */
export function numberBox(name, value, set, attributes) {
  const setDigits = (text) => set(/\d/.test(text) ? Number(text.replace(/\D/g, "").slice(0, 4)) : null);
  return textBox(name, String(value ?? ""), setDigits, { inputmode: "numeric", ...attributes });
}

/** Labelled controls for a table of settings. One that is empty, or at its `usual` value, removes its key. */
export function inputsFor(object, prefix) {
  const put = (key, usual) => (value) => {
    if ([usual, "", null].includes(value)) delete object[key];
    else object[key] = value;
  };
  const changing = (key, usual) => (value) => change(() => put(key, usual)(value));
  return {
    text: (label, key, placeholder) => field(label, textBox(`${prefix}-${key}`, object[key] ?? "", put(key), { placeholder })),
    number: (label, key, placeholder) => field(label, numberBox(`${prefix}-${key}`, object[key], put(key), { placeholder })),
    choice: (label, key, choices, { usual, ...attributes } = {}) =>
      field(label, select(choices, object[key] ?? usual, changing(key, usual), attributes)),
    tick: (label, key, { usual = false, ...attributes } = {}) => tick(label, object[key] ?? usual, changing(key, usual), attributes),
  };
}
