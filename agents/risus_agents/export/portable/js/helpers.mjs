// ---- Small helpers ----

export const sum = (list, worth) => list.reduce((total, each) => total + worth(each), 0);
export const upTo = (count) => Array.from({ length: count }, (_, i) => i);
export const bytesOf = (base64) => Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));

export function lookUp(table, name, kind) {
  if (Object.hasOwn(table, name)) return table[name];
  throw new Error(`There is no ${kind} "${name}". Choose from: ${Object.keys(table).join(", ")}.`);
}

/** The value, if it is a whole number in a range. */
export function whole(value, least, most, what) {
  if (Number.isInteger(value) && least <= value && value <= most) return value;
  throw new Error(`${what} must be a whole number from ${least} to ${most}, not ${JSON.stringify(value)}.`);
}
