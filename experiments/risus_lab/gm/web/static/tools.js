// Preparing the fight that the sheets make: balancing it, and the foe's tactics card.

import { offered } from "./api.js";
import { balanceView } from "./balance.js";
import { button, counted, field, note, select } from "./controls.js";
import { el, redraw } from "./dom.js";
import { reading } from "./draft.js";
import { state } from "./store.js";
import { cardView } from "./tactics.js";
import { temperamentField } from "./temperament.js";
import { Tool } from "./tool.js";

const wanted = { party: null, level: "perfect", temperament: "" };
const PARTY_SIZES = [1, 2, 3, 4, 5, 6];

const tactics = new Tool();
let isUnfolded = false;

function ontoggle({ target }) {
  isUnfolded = target.open;
  redraw();
}

/** A card that is out of sight is not drawn, since printing would then give it in place of what is in sight. */
const tacticsView = (card) => isUnfolded && state.view === "setup" && [cardView(card), button("Print the card", () => print())];

function tacticsFields() {
  const parties = [[null, "Your side"], ...PARTY_SIZES.map((size) => [size, counted(size, "unknown character")])];
  const levels = offered.npcs.Difficulty.map((name) => [name, name]);
  return el(
    "div",
    { class: "fields wide" },
    field("Against", select(parties, wanted.party, (choice) => (wanted.party = choice))),
    field("Difficulty", select(levels, wanted.level, (choice) => (wanted.level = choice))),
    temperamentField(wanted.temperament, (choice) => (wanted.temperament = choice)),
  );
}

function writeCard(scenario) {
  const { party, level, temperament } = wanted;
  tactics.run("tactics", { scenario, party, level, temperaments: temperament ? [temperament] : [] });
}

export function toolsView() {
  const { scenario } = reading;
  return el(
    "section",
    { id: "tools", class: "panel", "aria-label": "Prepare the foe", hidden: !scenario },
    el("h2", {}, "Prepare the foe"),
    balanceView(),
    el(
      "details",
      { ontoggle },
      el("summary", {}, "The foe's tactics card"),
      note("A few if-then lines with which to run the foe by hand."),
      tacticsFields(),
      button("Write the card", () => writeCard(scenario)),
      tactics.view(tacticsView),
    ),
  );
}
