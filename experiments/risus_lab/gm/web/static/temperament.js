// Choosing what an NPC wants besides winning.

import { offered } from "./api.js";
import { field, select } from "./controls.js";

/** `current` is a temperament's name, or "" for none. */
export const temperamentField = (current, set) =>
  field("Temperament", select([["", "none"], ...offered.temperaments.map((name) => [name, name])], current, set));
