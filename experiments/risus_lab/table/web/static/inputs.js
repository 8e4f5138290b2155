// Controls that edit one key of an object in place. An empty one removes the key, leaving the default.

import { el, field, select } from "./dom.js";

export function inputsFor(object, prefix, changed) {
  const setter = (key) => (value) => {
    if (value === "" || value === undefined) delete object[key];
    else object[key] = value;
    changed();
  };
  const input = (key, properties, read) =>
    el("input", {
      value: Object.hasOwn(object, key) ? object[key] : "",
      data: { key: `${prefix}-${key}` },
      oninput: (event) => setter(key)(read(event.target.value.trim())),
      ...properties,
    });
  return {
    set: setter,
    text: (title, key, placeholder = "") => field(title, input(key, { type: "text", placeholder }, String)),
    number: (title, key, placeholder = "", min = 0) =>
      field(title, input(key, { type: "number", min, placeholder }, (text) => text && Number(text))),
    choice: (title, key, choices) => field(title, select(choices, object[key], setter(key), `${prefix}-${key}`)),
  };
}
