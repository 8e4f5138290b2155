// Examples, and scenario files in and out.

import { ask } from "./api.js";
import { byId, el } from "./dom.js";
import { currentScenario, replaceDraft } from "./editor.js";
import { complain } from "./notices.js";

const MAX_FILE_BYTES = 1_000_000;

async function save() {
  const scenario = await currentScenario();
  if (!scenario) return;
  const href = URL.createObjectURL(new Blob([`${JSON.stringify(scenario, null, 2)}\n`], { type: "application/json" }));
  el("a", { href, download: "risus-scenario.json" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** The bytes go as they are, since the server knows the encodings. One past the limit is enough to be refused. */
async function load(file) {
  const bytes = new Uint8Array(await file.slice(0, MAX_FILE_BYTES + 1).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  replaceDraft(await ask("load", { name: file.name, base64 }), `Loaded ${file.name}.`);
}

export function startFiles(examples) {
  const [menu, picker] = [byId("examples"), byId("file")];
  const title = (name) => name.replaceAll("-", " ").replace(/\b(?!(?:an|and|at|against) )\w/g, (letter) => letter.toUpperCase());
  menu.append(...Object.keys(examples).map((name) => el("option", { value: name }, title(name))));
  byId("open").onclick = () => {
    if (menu.value) replaceDraft(structuredClone(examples[menu.value]), `Opened the example ${title(menu.value)}.`);
    else menu.focus();
  };
  byId("save").onclick = save;
  byId("load").onclick = () => picker.click();
  picker.onchange = async () => {
    if (picker.files.length) await load(picker.files[0]).catch(complain);
    picker.value = "";
  };
}
