// Examples, and files in and out.

import { ask, offered } from "../base/api.js";
import { button, note, panel, row } from "../base/controls.js";
import { byId, el } from "../base/dom.js";
import { complain, tell } from "../base/notices.js";
import { isLasting, state } from "../base/store.js";
import { amend, atScene, replaceDocument, scene, undo } from "./document.js";
import { linkButton } from "./links.js";

const MAX_FILE_BYTES = 1_000_000;
const VERSION = 3;

const title = (name) => name.replaceAll("-", " ").replace(/\b(?!(?:an|and|at|against) )\w/g, (letter) => letter.toUpperCase());

function openExample() {
  const name = byId("examples").value;
  if (!name) return byId("examples").focus();
  replaceDocument(offered.examples[name]);
  tell(`Opened the example ${title(name)}.`, { undo });
}

/** An unfinished document makes no adventure, but is saved all the same. */
export async function save() {
  const { document: held } = state;
  const { adventure } = await ask("read", atScene()).catch(() => ({}));
  const file = { ...adventure, $page: { version: VERSION, document: held } };
  const href = URL.createObjectURL(new Blob([`${JSON.stringify(file, null, 2)}\n`], { type: "application/json" }));
  Object.assign(document.createElement("a"), { href, download: "risus-adventure.json" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** The bytes go as they are, since the server knows the encodings. One past the limit is enough to be refused. */
async function load(file) {
  const bytes = new Uint8Array(await file.slice(0, MAX_FILE_BYTES + 1).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  const loaded = await ask("load", { name: file.name, base64 });
  let told = [`Loaded ${file.name}.`];
  if (loaded.sheets) ({ told } = await amend("paste", { at: scene().id, roster: "party", text: loaded.sheets }));
  else replaceDocument(loaded.document);
  tell([...told, loaded.note].join(" ").trim(), { undo });
}

async function picked({ target }) {
  if (target.files.length) await load(target.files[0]).catch(complain);
  target.value = "";
}

export function filesView() {
  const examples = Object.keys(offered.examples).map((name) => el("option", { value: name }, title(name)));
  return panel(
    "Examples and files",
    {},
    el("h2", {}, "Examples and files"),
    row(
      el("select", { id: "examples", "aria-label": "Examples" }, el("option", { value: "" }, "Choose an example…"), examples),
      button("Open that example", openExample),
      button("Load a file", () => byId("file").click()),
      button("Save to a file", save),
      linkButton(false),
      el("input", { id: "file", type: "file", hidden: true, onchange: picked }),
    ),
    isLasting === false && note("This browser may clear what it keeps, as Safari does after a week without a visit. Save your adventure to a file."),
  );
}
