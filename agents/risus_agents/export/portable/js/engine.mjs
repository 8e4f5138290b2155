// ---- The compiled rules: their memory, their records, and calling them ----
// The rules are Risus Gym's own Python, compiled to WebAssembly. A function is named for its module there.

import { DATA } from "./data.mjs";
import { bytesOf, upTo } from "./helpers.mjs";

const PAGE_BYTES = 65536;
const SLOT_BYTES = 8;
const MOST_SLOTS = 256;
const RESULTS = 8;

const compiled = new WebAssembly.Instance(new WebAssembly.Module(bytesOf(DATA.wasm))).exports;
const ARGUMENTS_AT = compiled.__heap_base.value;
const RESULT_AT = ARGUMENTS_AT + MOST_SLOTS * SLOT_BYTES;
const RECORDS_AT = RESULT_AT + RESULTS * SLOT_BYTES;
const PLACE = Symbol("the layout and the address of a record or an array");

let memory = new DataView(compiled.memory.buffer);
let used = RECORDS_AT;

/** Forget every record. Whoever wants its own back later keeps a `copyOfMemory`. */
export function clearMemory() {
  used = RECORDS_AT;
}

export const copyOfMemory = () => new Uint8Array(memory.buffer.slice(RECORDS_AT, used));

export function restoreMemory(copy) {
  new Uint8Array(memory.buffer).set(copy, RECORDS_AT);
  used = RECORDS_AT + copy.length;
}

/** A new record of a kind in `DATA.layouts`, all zeros. Given a length, an array of them. */
export function allocate(kind, length) {
  const item = DATA.layouts[kind];
  const layout = length === undefined ? item : { item, length, size: length * item.size };
  const address = used;
  used += Math.ceil(layout.size / SLOT_BYTES) * SLOT_BYTES;
  if (used > memory.byteLength) {
    compiled.memory.grow(Math.ceil((used - memory.byteLength) / PAGE_BYTES));
    memory = new DataView(compiled.memory.buffer);
  }
  new Uint8Array(memory.buffer).fill(0, address, used);
  return valueAt(layout, address);
}

/** A number, or else an object whose fields or items read and write the memory. */
function valueAt(layout, address) {
  if (layout.number) return Number(memory[`get${layout.number}`](address, true));
  return new Proxy({}, {
    get: (_, key) => (key === PLACE ? { layout, address } : valueAt(...partOf(layout, address, key))),
    set: (_, key, value) => writeNumber(...partOf(layout, address, key), value),
  });
}

function partOf(layout, address, key) {
  if (layout.fields) return [layout.fields[key], address + layout.fields[key].offset];
  if (!(key >= 0 && key < layout.length)) throw new RangeError(`The engine has no room for item ${String(key)}.`);
  return [layout.item, address + key * layout.item.size];
}

function writeNumber({ number }, address, value) {
  memory[`set${number}`](address, number === "BigInt64" ? BigInt(value) : value, true);
  return true;
}

/** An array whose one item is this very record. */
export function arrayOfOne(record) {
  const { layout, address } = record[PLACE];
  return valueAt({ item: layout, length: 1 }, address);
}

/** The first items of an array, as a list. */
export const firstOf = (array, count) => upTo(count).map((i) => array[i]);

/** A record that holds nothing but floats, as a list. */
export function floatsOf(record) {
  const { layout, address } = record[PLACE];
  return [...new Float32Array(memory.buffer, address, layout.size / Float32Array.BYTES_PER_ELEMENT)];
}

/** As `jit/slots.py` lays an argument out. A list stands for a named tuple. */
function slotsOf(argument) {
  if (typeof argument === "number") return [argument];
  if (Array.isArray(argument)) return argument.flatMap(slotsOf);
  const { layout, address } = argument[PLACE];
  if (layout.fields) return [address];
  return [0, 0, layout.length, layout.item.size, address, layout.length, layout.item.size];
}

/** Call a compiled function, and return the numbers of its result. */
export function call(name, ...given) {
  slotsOf(given).forEach((slot, i) => memory.setBigInt64(ARGUMENTS_AT + i * SLOT_BYTES, BigInt(slot), true));
  new Uint8Array(memory.buffer).fill(0, RESULT_AT, RECORDS_AT);
  const status = compiled[name](ARGUMENTS_AT, RESULT_AT); // Numba's codes for a return are 0 and below
  if (status > 0) throw new Error(`The rules failed in ${name}.`);
  return upTo(RESULTS).map((i) => Number(memory.getBigInt64(RESULT_AT + i * SLOT_BYTES, true)));
}
