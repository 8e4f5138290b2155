// A roll: made by the page, or typed in from real dice.

import { button, el, field } from "./dom.js";
import { complain } from "./notices.js";

const box = (placeholder, inputMode) => el("input", { type: "text", required: true, autocomplete: "off", placeholder, inputMode });

/** "6 4 1", or "641" where no face has two digits. */
function faces(text, hand) {
  if (/[^\d\s,.;+]/.test(text)) throw new Error(`Type the number on each of ${hand.name}'s dice, such as 6 4 1.`);
  return (text.match(hand.sides < 10 ? /\d/g : /\d{1,4}/g) ?? []).map(Number);
}

// Each gives the fields for one kind of roll, and a function that reads them as an event.
const FORMS = {
  exchange({ hands }) {
    const boxes = hands.map(() => box("each die, such as 6 4 1", "decimal"));
    const title = (hand) =>
      `${hand.name}: ${hand.dice}d${hand.sides}` +
      (hand.helper_dice ? `, then a 6 for each six that helpers roll (dice: ${hand.helper_dice})` : "");
    const read = () => ({ faces: hands.map((hand, i) => faces(boxes[i].value, hand)) });
    return [hands.map((hand, i) => field(title(hand), boxes[i])), read];
  },
  amount({ name, dice }) {
    const total = el("input", { type: "number", required: true, placeholder: "the total, with any bonus" });
    return [field(`${name}: ${dice}`, total), () => ({ amount: Number(total.value) })];
  },
  initiative({ names }) {
    const menus = names.map((_, place) =>
      el("select", {}, names.map((name, i) => el("option", { value: name, selected: i === place }, name))),
    );
    const fields = menus.map((menu, place) => field(place ? "Then" : "First", menu));
    return [fields, () => ({ order: menus.map((menu) => menu.value) })];
  },
};

export const newSeed = () => Math.floor(Math.random() * 2 ** 53);

export function rollView(roll, act) {
  const [fields, read] = FORMS[roll.kind](roll);
  const onsubmit = (event) => {
    event.preventDefault();
    try {
      act(read());
    } catch (error) {
      complain(error);
    }
  };
  return [
    button("Roll the dice", () => act({ roll: newSeed() }), { className: "primary large" }),
    el(
      "form",
      { onsubmit },
      el("h3", {}, "Or enter what real dice showed"),
      el("div", { className: "fields wide" }, fields),
      el("button", { type: "submit" }, "Use these dice"),
    ),
  ];
}
