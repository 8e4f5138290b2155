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

/** A copy as JSON would give it, so that a game's functions and proxies are left behind. */
export const copyOf = (data) => JSON.parse(JSON.stringify(data));

/** The value, if it is an object. Given the `keys`, it may have no others. */
export function anObject(value, what, keys) {
  if (typeof value !== "object" || !value || Array.isArray(value)) throw new Error(`${what} must be an object, not ${JSON.stringify(value)}.`);
  const unknown = keys && Object.keys(value).find((key) => !keys.includes(key));
  if (unknown) throw new Error(`${what} cannot have "${unknown}". Choose from: ${keys.join(", ")}.`);
  return value;
}

/** The value, if it is a switch. One that is left out is off, and 0 and 1 will do. */
export function onOrOff(value, key) {
  if ([undefined, null, false, true, 0, 1].includes(value)) return Boolean(value);
  throw new Error(`\`${key}\` must be true or false, not ${JSON.stringify(value)}.`);
}
