// Examples, and files in and out.

import { ask, offered } from "./api.js";
import { button, note } from "./controls.js";
import { byId, el } from "./dom.js";
import { change, currentScenario, reading, replaceDraft, undo } from "./draft.js";
import { linkButton } from "./links.js";
import { complain, tell } from "./notices.js";
import { state } from "./store.js";

const MAX_FILE_BYTES = 1_000_000;

const title = (name) => name.replaceAll("-", " ").replace(/\b(?!(?:an|and|at|against) )\w/g, (letter) => letter.toUpperCase());

function openExample() {
  const name = byId("examples").value;
  if (!name) return byId("examples").focus();
  replaceDraft(offered.examples[name]);
  tell(`Opened the example ${title(name)}.`, { undo });
}

async function save() {
  const scenario = await currentScenario();
  if (!scenario) return;
  const file = { ...scenario, $page: { version: 2, draft: state.draft } };
  const href = URL.createObjectURL(new Blob([`${JSON.stringify(file, null, 2)}\n`], { type: "application/json" }));
  Object.assign(document.createElement("a"), { href, download: "risus-scenario.json" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** A sheet takes the first empty card's place, or else joins your side. */
function addSheet(card) {
  const { cards } = state.draft;
  const empty = cards.find((other) => !other.text.trim());
  change(() => (empty ? Object.assign(empty, { text: card.text, read: card.read }) : cards.push(card)));
  return empty?.side ? "the other side" : "your side";
}

/** The bytes go as they are, since the server knows the encodings. One past the limit is enough to be refused. */
async function load(file) {
  const bytes = new Uint8Array(await file.slice(0, MAX_FILE_BYTES + 1).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  const { sheet, draft, note: encoding } = await ask("load", { name: file.name, base64 });
  if (sheet) return tell(`Added the sheet in ${file.name} to ${addSheet(sheet)}. ${encoding}`.trim(), { undo });
  replaceDraft(draft);
  tell(`Loaded ${file.name}. ${encoding}`.trim(), { undo });
}

async function picked({ target }) {
  if (target.files.length) await load(target.files[0]).catch(complain);
  target.value = "";
}

export function filesView() {
  const examples = Object.keys(offered.examples).map((name) => el("option", { value: name }, title(name)));
  return el(
    "section",
    { class: "panel", "aria-label": "Examples and files" },
    el("h2", {}, "Examples and files"),
    el(
      "div",
      { class: "row toolbar" },
      el("select", { id: "examples", "aria-label": "Examples" }, el("option", { value: "" }, "Choose an example…"), examples),
      button("Open that example", openExample),
      button("Load a file", () => byId("file").click()),
      button("Save to a file", save, { disabled: !reading.scenario, "aria-describedby": "unsaved" }),
      linkButton(false),
      el("input", { id: "file", type: "file", hidden: true, onchange: picked }),
    ),
    el("div", { id: "unsaved" }, reading.error && note(`There is nothing to save yet. ${reading.error}`)),
  );
}
