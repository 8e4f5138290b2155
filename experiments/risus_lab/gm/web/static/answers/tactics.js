// The tactics card of the open encounter's foes. `gm/index_card.py` builds the same elements for a file.

import { offered } from "../base/api.js";
import { button, counted, field, fields, note, plainly, select } from "../base/controls.js";
import { el, setting } from "../base/dom.js";
import { reader, reading } from "../prepare/document.js";
import { Tool } from "./tool.js";

const PARTY_SIZES = [1, 2, 3, 4, 5, 6];

const tool = new Tool("tactics");
const wanted = { party: null, level: "perfect", temperament: "", isUnfolded: false };

/** `current` is a temperament's name, or "" for none. */
export const temperamentField = (current, set) => field("Temperament", select([["", "none"], ...plainly(offered.temperaments)], current, set));

function sectionView({ who, when, lines }, place, sections) {
  return [
    who && who !== sections[place - 1]?.who && el("h4", {}, who),
    el("section", {}, el("h5", {}, when), " ", el("ol", {}, lines.map((line) => el("li", {}, line)))),
  ];
}

const cardView = ({ title, npcs, sections, notes, figures }) => [
  el(
    "article",
    { id: "tactics" },
    el("h3", {}, title),
    el("p", {}, npcs.join(" · ")),
    el("div", {}, sections.map(sectionView)),
    el("footer", {}, [...notes, figures].join(" ")),
  ),
  button("Print the card", () => print()),
];

export function tacticsView() {
  const { party, level, temperament, isUnfolded } = wanted;
  const question = { scenario: reading().fight?.scenario, party, level, temperaments: temperament ? [temperament] : [] };
  const parties = [[null, "Your side"], ...PARTY_SIZES.map((size) => [size, counted(size, "unknown character")])];
  return el(
    "details",
    { open: isUnfolded, ontoggle: ({ target }) => setting(wanted, "isUnfolded")(target.open) },
    el("summary", {}, "The foe's tactics card"),
    note("A few if-then lines with which to run the foe by hand."),
    fields(
      field("Against", select(parties, party, setting(wanted, "party"))),
      field("Difficulty", select(plainly(offered.npcs.Difficulty), level, setting(wanted, "level"))),
      temperamentField(temperament, setting(wanted, "temperament")),
    ),
    button("Write the card", () => tool.run(question), { disabled: !(reader.isFresh && question.scenario) }),
    isUnfolded && tool.view(question, cardView), // printing would give a card that is out of sight in place of the page
  );
}
