// Controls that each edit one key of a part of the draft. An empty one removes the key, leaving the default.

import { field, select, tick } from "./controls.js";
import { el } from "./dom.js";
import { change } from "./draft.js";

/** `prefix` tells these controls from others on the page, and `errorAt` gives what is wrong with a key. */
export function inputsFor(object, prefix, errorAt = () => null) {
  const current = (key) => (Object.hasOwn(object, key) ? object[key] : undefined);
  const put = (key, value, typingIn) =>
    change(() => {
      if (value === "" || value === undefined) delete object[key];
      else object[key] = value;
    }, typingIn);
  const common = (key) => ({ "data-key": `${prefix}-${key}`, "aria-invalid": Boolean(errorAt(key)) });

  function typed(label, key, read, attributes) {
    const oninput = ({ target }) => put(key, target.value.trim() && read(target.value), `${prefix}-${key}`);
    return field(label, el("input", { value: String(current(key) ?? ""), oninput, ...common(key), ...attributes }), errorAt(key));
  }

  return {
    text: (label, key, placeholder) => typed(label, key, String, { type: "text", placeholder }),
    number: (label, key, attributes) => typed(label, key, Number, { type: "number", min: 0, ...attributes }),
    choice: (label, key, choices, { usual, ...attributes } = {}) => {
      const set = (value) => put(key, value === usual ? undefined : value);
      return field(label, select(choices, current(key) ?? usual, set, { ...common(key), ...attributes }), errorAt(key));
    },
    tick: (label, key, { usual = false, ...attributes } = {}) =>
      tick(label, current(key) ?? usual, (on) => put(key, on === usual ? undefined : on), { ...common(key), ...attributes }),
  };
}
