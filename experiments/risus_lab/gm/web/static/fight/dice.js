// A roll: made by the page, or typed in from real dice, face by face.

import { button, field, note, problem } from "../base/controls.js";
import { el } from "../base/dom.js";

export const newSeed = () => Math.floor(Math.random() * 2 ** 53);

/** "6 4 1", or "641" where no face has two digits. */
function faces(text, hand) {
  if (/[^\d\s,.;+]/.test(text)) throw new Error(`Type the number on each die for ${hand.name}, such as 6 4 1.`);
  return (text.match(hand.sides < 10 ? /\d/g : /\d{1,4}/g) ?? []).map(Number);
}

function handView(hand) {
  const placeholder = hand.dice === 1 ? "the number on the die" : "each die, such as 6 4 1";
  const box = el("input", { type: "text", required: true, autocomplete: "off", inputmode: "decimal", placeholder });
  return el("div", {}, field(hand.label, box), hand.explained && note(hand.explained));
}

/** `act` plays an event. `refuse` shows why the typed dice make none, and `error` is what it last showed. */
export function rollView({ hands }, act, refuse, error) {
  const onsubmit = (event) => {
    event.preventDefault();
    try {
      act({ faces: [...event.target.querySelectorAll("input")].map((box, i) => faces(box.value, hands[i])) });
    } catch (failure) {
      refuse(failure);
    }
  };
  return [
    button("Roll the dice", () => act({ roll: newSeed() }), { class: "primary large" }),
    hands.length > 0 &&
      el(
        "form",
        { onsubmit },
        el("h3", {}, "Or enter what real dice showed"),
        el("div", { class: "fields hands" }, hands.map(handView)),
        el("div", { role: "alert" }, problem(error)),
        el("button", { type: "submit" }, "Use these dice"),
      ),
  ];
}
