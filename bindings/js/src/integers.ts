/** A whole number: a `bigint`, a safe integer, or a string in decimal or `0x` hex. */
export type Value = bigint | number | string;

/** A list of values. */
export type Values = Iterable<Value>;

const BYTES = 32;
const LIMIT = 1n << 256n;
const WORD_LIMIT = 1n << 64n;
const DIGITS = /^(?:[0-9]{1,100}|0[xX][0-9a-fA-F]{1,100})$/;

/** More would not fit, with the tree above them, in WebAssembly's 4 GiB. */
const MOST_VALUES = 1 << 23;

/** No tree has a longer path. WebAssembly's memory never shrinks, so a longer one must not get there. @internal */
export const MOST_SIBLINGS = 256 * 15;

/** Nothing is rounded or reduced. `name` and `index` tell the place in a message. @internal */
export function integer(value: unknown, name: string, index?: number): bigint {
  if (typeof value === "bigint" && value >= 0n && value < LIMIT) return value;
  const isExact = Number.isSafeInteger(value) || (typeof value === "string" && DIGITS.test(value));
  const exact = isExact ? BigInt(value as Value) : value;
  if (typeof exact === "bigint" && exact >= 0n && exact < LIMIT) return exact;

  const place = index === undefined ? name : `${name}[${index}]`;
  switch (typeof exact) {
    case "bigint":
      throw new RangeError(`${place} is ${exact < 0n ? "negative" : "not below 2^256"}`);
    case "number":
      throw new RangeError(`${place} is ${exact}, not a safe integer, and may have lost digits; pass a bigint`);
    case "string":
      throw new RangeError(`${place} is ${JSON.stringify(exact.slice(0, 80))}, not a whole number in decimal or 0x hex`);
    default:
      throw new TypeError(`${place} must be a bigint, not ${exact === null ? "null" : typeof exact}`);
  }
}

/** A string and a `Uint8Array` are iterable too, but whoever passes one means something else. @internal */
export function list(values: unknown, name: string): unknown[] {
  if (Array.isArray(values)) return values;
  if (typeof values === "object" && values !== null && Symbol.iterator in values && !(values instanceof Uint8Array)) {
    return Array.from(values as Iterable<unknown>);
  }
  throw new TypeError(`${name} must be a list, not ${values instanceof Uint8Array ? "bytes" : typeof values}`);
}

/** Each value as 32 little-endian bytes. @internal */
export function encode(values: unknown, name: string): Uint8Array {
  const items = list(values, name);
  if (items.length > MOST_VALUES) throw new RangeError(`${name} has more than ${MOST_VALUES} values`);
  const words = new BigUint64Array(4 * items.length);
  for (let index = 0; index < items.length; index++) {
    let [rest, at] = [integer(items[index], name, index), 4 * index];
    // Storing keeps the low 64 bits. Each shift allocates, so a small value takes none.
    for (; rest >= WORD_LIMIT; rest >>= 64n) words[at++] = rest;
    words[at] = rest;
  }
  return new Uint8Array(words.buffer);
}

/** @internal */
export function encodeOne(value: unknown, name: string): Uint8Array {
  return encode([integer(value, name)], name);
}

/** The values of rows that all have `width` of them, by default as many as the first. @internal */
export function flatten(rows: unknown[], name: string, width?: number): bigint[] {
  const values = [];
  for (let index = 0; index < rows.length; index++) {
    const place = `${name}[${index}]`;
    const row = list(rows[index], place);
    width ??= row.length;
    if (row.length !== width) throw new RangeError(`${place} has ${row.length} values, not ${width}`);
    for (let column = 0; column < width; column++) values.push(integer(row[column], place, column));
  }
  return values;
}

function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

/** Each operation on a bigint allocates, so words of zeros at the top are passed over. */
function read(view: DataView, index: number): bigint {
  const start = BYTES * index;
  let at = start + BYTES - 8;
  while (at > start && (view.getUint32(at) | view.getUint32(at + 4)) === 0) at -= 8;
  let value = view.getBigUint64(at, true);
  while (at > start) value = (value << 64n) | view.getBigUint64((at -= 8), true);
  return value;
}

/** @internal */
export function decodeOne(bytes: Uint8Array, index = 0): bigint {
  return read(viewOf(bytes), index);
}

/** @internal */
export function decode(bytes: Uint8Array, skip = 0): bigint[] {
  const [view, values] = [viewOf(bytes), [] as bigint[]];
  for (let index = skip; index < bytes.length / BYTES; index++) values.push(read(view, index));
  return values;
}

/** @internal */
export function chunks<T>(items: T[], size: number): T[][] {
  return Array.from({ length: items.length / size }, (_, index) => items.slice(index * size, (index + 1) * size));
}

/** JSON with each `bigint` as a decimal string: the form of a proof that every verifier of Seastack's reads. */
export function stringify(value: unknown): string {
  return JSON.stringify(value, (_, item: unknown) => (typeof item === "bigint" ? item.toString() : item));
}
