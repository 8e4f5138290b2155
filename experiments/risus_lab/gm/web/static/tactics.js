// A tactics card. `gm/index_card.py` builds the same elements for a file.

import { el } from "./dom.js";

function sectionView({ who, when, lines }, place, sections) {
  return [
    who && who !== sections[place - 1]?.who && el("h4", {}, who),
    el("section", {}, el("h5", {}, when), " ", el("ol", {}, lines.map((line) => el("li", {}, line)))),
  ];
}

export const cardView = ({ title, npcs, sections, notes, figures }) =>
  el(
    "article",
    { id: "tactics" },
    el("h3", {}, title),
    el("p", {}, npcs.join(" · ")),
    el("div", {}, sections.map(sectionView)),
    el("footer", {}, [...notes, figures].join(" ")),
  );
