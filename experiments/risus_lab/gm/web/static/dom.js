// Drawing. A view describes its elements afresh each time, and `render` changes only what differs, so that
// focus, half-typed text and open folds survive. Strings only ever become text, never markup.

const SVG_TAGS = new Set(["svg", "line", "circle"]);
const LIVE = new Set(["value", "checked", "selectedIndex"]); // what a user can change behind the view's back
const drawn = new WeakMap(); // for each node, the description that it was last given

export const byId = (id) => document.getElementById(id);

/** An element with the same `key`, or else in the same place, is the same element in the next drawing. */
export const el = (tag, attributes = {}, ...children) => ({ tag, attributes, children });

function flatten(child, place) {
  if (Array.isArray(child)) return child.flatMap((inner, i) => flatten(inner, `${place}.${i}`));
  if (!child) return [];
  if (typeof child === "string") return [{ text: child, identity: place }];
  return [{ ...child, identity: `${child.tag} ${child.attributes.key ?? place}` }];
}

function create({ tag }) {
  if (!tag) return document.createTextNode("");
  return SVG_TAGS.has(tag) ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
}

function set(node, name, value, before) {
  if (LIVE.has(name)) {
    const typing = name === "value" && node === document.activeElement && value === before;
    if (!typing && node[name] !== value) node[name] = value;
  } else if (value === before || name === "key") return;
  else if (name.startsWith("on")) node[name] = value || null;
  else if (name === "style") Object.assign(node.style, value);
  else if (name === "open") node.open ||= value;
  else if (value === undefined || value === null || value === false) node.removeAttribute(name);
  else node.setAttribute(name, value === true && !name.startsWith("aria-") ? "" : value);
}

function update(node, wanted) {
  const before = drawn.get(node)?.attributes ?? {};
  drawn.set(node, wanted);
  if (!wanted.tag) {
    if (node.data !== wanted.text) node.data = wanted.text;
    return;
  }
  render(node, wanted.children);
  for (const name of Object.keys({ ...before, ...wanted.attributes })) set(node, name, wanted.attributes[name], before[name]);
}

function render(parent, children) {
  const wanted = flatten(children, "");
  const existing = new Map([...parent.childNodes].map((node) => [drawn.get(node)?.identity, node]));
  const nodes = wanted.map((child) => existing.get(child.identity) ?? create(child));
  for (const node of [...parent.childNodes]) if (!nodes.includes(node)) node.remove();
  nodes.forEach((node, i) => {
    update(node, wanted[i]);
    if (parent.childNodes[i] !== node) parent.insertBefore(node, parent.childNodes[i] ?? null);
  });
}

let page = () => [];

export function mount(view) {
  page = view;
  redraw();
}

export function redraw() {
  const focused = document.activeElement;
  render(byId("page"), page());
  if (focused !== document.activeElement) focused?.focus({ preventScroll: true }); // moving a node blurs it
}

export function focusOn(name) {
  const control = document.querySelector(`[data-key="${CSS.escape(name)}"]`);
  control?.focus();
  return control;
}
