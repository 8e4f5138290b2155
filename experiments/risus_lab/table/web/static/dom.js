// Building elements. Strings only ever become text nodes, so nothing that is pasted can become markup.

export const byId = (id) => document.getElementById(id);

const shown = (children) => children.flat(Infinity).filter((child) => child || child === 0);

export function el(tag, { data = {}, label, ...properties } = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  Object.assign(node.dataset, data);
  if (label) node.setAttribute("aria-label", label);
  node.append(...shown(children));
  return node;
}

export function svg(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...shown(children));
  return node;
}

/** Replace a node's children. The keyboard's focus stays on the control with the same `data-key`. */
export function fill(node, ...children) {
  const key = node.contains(document.activeElement) && document.activeElement.dataset.key;
  node.replaceChildren(...shown(children));
  if (key) focusOn(key);
}

export function focusOn(key) {
  document.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus();
}

export const button = (text, onclick, properties = {}) => el("button", { type: "button", onclick, ...properties }, text);

export const note = (...children) => el("p", { className: "note" }, children);

export const field = (text, control) => el("label", { className: "field" }, el("span", {}, text), control);

export function bar(...shares) {
  const parts = shares.map((share) => {
    const part = el("span");
    part.style.width = `${100 * share}%`;
    return part;
  });
  return el("span", { className: "bar" }, parts);
}

export function tick(text, checked, set, key) {
  const box = el("input", { type: "checkbox", checked, data: { key }, onchange: () => set(box.checked) });
  return el("label", { className: "tick" }, box, text);
}

/** `choices` are [value, text] pairs. */
export function select(choices, current, set, key) {
  const options = choices.map(([value, text]) => el("option", { selected: value === current }, text));
  return el("select", { data: { key }, onchange: (event) => set(choices[event.target.selectedIndex][0]) }, options);
}

const unfolded = new Set();

/** A section that folds away, and remembers whether it is open when it is built again. */
export function fold(key, title, ...children) {
  const ontoggle = (event) => (event.target.open ? unfolded.add(key) : unfolded.delete(key));
  return el("details", { open: unfolded.has(key), ontoggle }, el("summary", { data: { key } }, title), children);
}
