// A list of characters, and the box that sheets are pasted into. A paste is read once, and from then on it is data.

import { button, link, problem, row } from "../base/controls.js";
import { el, redraw } from "../base/dom.js";
import { keep, state } from "../base/store.js";
import { amend, calledOf, change, changes, scene, undo } from "./document.js";
import { memberView } from "./member.js";

const KINDS = {
  party: { side: 0, label: "Sheets for the party", such: "Grolfnar: Viking (4), Poet (2)" },
  joins: { side: 0, label: "Sheets for those who join", such: "Wren: Guide (3)" },
  allies: { side: 0, label: "Sheets for allies", such: "Town Guard (3) x2", hasCounts: true },
  foes: { side: 1, label: "Sheets for the foes", such: "Goblins (2) x4", hasCounts: true },
};

let report = {}; // of the last paste: the `name` of its roster, the count of `changes` then, and the answer or the `failure`

function setTyped(name, text) {
  if (text) state.typed[name] = text;
  else delete state.typed[name];
  keep("typed");
  redraw();
}

/** Text that cannot be read goes back into the box, to be corrected. */
async function take(name, request) {
  const outcome = await amend("paste", request).catch((error) => ({ failure: error.message }));
  report = { ...outcome, name, request, changes };
  if (outcome.failure && request.text) setTyped(name, [request.text, state.typed[name]].filter(Boolean).join("\n"));
  redraw();
}

/** `shown` are those in the list, each with the roster that it belongs to. */
function reportView(name, shown) {
  if (report.name !== name || report.changes !== changes) return null;
  if (report.failure) return problem(report.failure);
  const settle = (bestiary) => async () => {
    const { request } = report;
    await undo();
    await take(name, { ...request, bestiary });
  };
  const others = shown.filter(({ member }) => report.others.includes(member.id));
  const removeOthers = () => change(() => others.forEach(({ member, home }) => home.members.splice(home.members.indexOf(member), 1)));
  const theOthers = others.length > 2 ? `the other ${others.length}` : others.map(({ member }) => calledOf(member)).join(" and ");
  return el(
    "div",
    { class: "report" },
    report.told.map((line) => el("p", {}, line)),
    report.doubt && [
      el("p", { class: "warning" }, report.doubt),
      row(button("A fighter on each line", settle(true)), button("Clichés of one character", settle(false))),
    ],
    row(link("Undo the paste", undo), others.length > 0 && link(`Remove ${theOthers}`, removeOthers)),
  );
}

function boxView(roster) {
  const { name, label, such } = roster;
  const text = state.typed[name] ?? "";
  const add = () => {
    const whole = state.typed[name];
    setTyped(name, "");
    if (whole?.trim()) roster.take({ text: whole });
  };
  const oninput = ({ target, inputType }) => {
    setTyped(name, target.value);
    if (inputType === "insertFromPaste") add();
  };
  // Enter adds one line. A sheet of several lines is typed with Shift-Enter, and added by the button.
  const onkeydown = (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing || text.includes("\n")) return;
    event.preventDefault();
    add();
  };
  const rows = Math.min(8, text.split("\n").length);
  const box = el("textarea", { value: text, rows, spellcheck: false, placeholder: `Paste sheets: ${such}`, "aria-label": label, "data-key": `paste ${name}`, oninput, onkeydown });
  return el("div", { class: "paste" }, box, text.trim() !== "" && button("Add", add));
}

function rosterOf(kind, its = scene()) {
  const name = kind === "party" ? kind : `${kind} ${its.id}`;
  const members = kind === "party" ? state.document.party : its[kind];
  return { ...KINDS[kind], name, members, take: (request) => take(name, { ...request, roster: kind, at: its.id }) };
}

/** The party, or the open encounter's `foes`, `allies` or `joins`. The party is shown with those who have `joined` it. */
export function rosterView(kind, joined = []) {
  const roster = rosterOf(kind);
  const homeOf = (member) => rosterOf("joins", state.document.encounters.find(({ joins }) => joins.includes(member)));
  const shown = [...roster.members.map((member) => ({ member, home: roster })), ...joined.map((member) => ({ member, home: homeOf(member) }))];
  return el(
    "div",
    { key: roster.name, id: kind },
    shown.map(({ member, home }) => memberView(member, home)),
    boxView(roster),
    el("div", { role: "status" }, reportView(roster.name, shown)),
  );
}
