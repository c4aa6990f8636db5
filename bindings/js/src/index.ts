// The full entry point. circom's usual hashes stay on the small module, so that they start at once.
import packed from "../generated/catalogue-module.js";
import * as full from "../generated/catalogue.js";
import { chunks, decode, encode, flatten, list } from "./integers.js";
import type { Values } from "./integers.js";
import { checkNames, checkOptions, circom, isSmall, lazily, provideCatalogue } from "./modules.js";
import { nodeHash } from "./node-hash.js";
import type { NodeHash } from "./node-hash.js";

export * from "./common.js";

const catalogue = lazily(full, packed);
provideCatalogue(catalogue);

/** One field element, several, or the output of a hash of bytes. */
export type Digest = bigint | bigint[] | Uint8Array;

/** The hashes whose digest is one element. */
export type LargeFieldHash =
  | "circom"
  | "codex"
  | "gnark"
  | "noir"
  | "solana"
  | "starknet"
  | `${string}-${"bn254" | "bls12381" | "stark252"}-${"t" | "bytes" | "sponge"}${string}`;

export interface ModeOptions {
  /** One of the hash's modes, if not its default. */
  mode?: string;
}

function modeOf(options: ModeOptions | undefined): string | undefined {
  if (options !== undefined) checkOptions(options, ["mode"]);
  return options?.mode;
}

function digests(name: string, bytes: Uint8Array, count: number): Digest[] {
  const size = bytes.length / count;
  if (catalogue().givesBytes(name)) {
    return Array.from({ length: count }, (_, index) => bytes.slice(index * size, (index + 1) * size));
  }
  const elements = decode(bytes);
  return size === 32 ? elements : count === 1 ? [elements] : chunks(elements, size / 32);
}

function hashEncoded(name: string, mode: string | undefined, rows: Uint8Array, count: number): Digest[] {
  if (isSmall(name, mode, rows.length / 32 / count)) return decode(circom().hashRows(rows, count));
  return digests(name, catalogue().hashRows(name, mode, rows, count), count);
}

/** The full name of every hash in the catalogue. */
export function hashes(): string[] {
  return catalogue().names();
}

/** Hashes field elements. A value that is not below the modulus is an error; nothing is reduced. */
export function hash(name: LargeFieldHash, inputs: Values): bigint;
export function hash(name: string, inputs: Values, options?: ModeOptions): Digest;
export function hash(name: string, inputs: Values, options?: ModeOptions): Digest {
  return hashEncoded(name, modeOf(options), encode(inputs, "inputs"), 1)[0] as Digest;
}

/** Hashes each of some rows of one length, faster than one by one. */
export function hashRows(name: LargeFieldHash, rows: Iterable<Values>): bigint[];
export function hashRows(name: string, rows: Iterable<Values>, options?: ModeOptions): Digest[];
export function hashRows(name: string, rows: Iterable<Values>, options?: ModeOptions): Digest[] {
  const all = list(rows, "rows");
  return all.length === 0 ? [] : hashEncoded(name, modeOf(options), encode(flatten(all, "rows"), "rows"), all.length);
}

/** Hashes one string of bytes, or several. Most modes join them; for Solana each is one input. */
export function hashBytes(name: string, data: Uint8Array | readonly Uint8Array[], options?: ModeOptions): Digest {
  const [mode, strings]: [string | undefined, unknown[]] = [modeOf(options), Array.isArray(data) ? data : [data]];
  if (!strings.every((string) => string instanceof Uint8Array)) {
    throw new TypeError("the data must be a Uint8Array, or a list of them; encode text with TextEncoder");
  }
  const lengths = Uint32Array.from(strings, (string) => string.length);
  const joined = new Uint8Array(lengths.reduce((sum, length) => sum + length, 0));
  strings.reduce((at, string) => (joined.set(string, at), at + string.length), 0);
  checkNames(name, mode);
  return digests(name, catalogue().hashBytes(name, mode, joined, lengths), 1)[0] as Digest;
}

/** Applies the permutation to one state. */
export function permute(name: string, state: Values): bigint[] {
  checkNames(name);
  return decode(catalogue().permute(name, encode(state, "state")));
}

/** A hash whose digest is one element, in the form that zk-kit's trees take. */
export function hasher(name: string, options?: ModeOptions): NodeHash {
  return nodeHash((inputs) => {
    const digest = hash(name, inputs, options);
    if (typeof digest !== "bigint") throw new RangeError(`a digest of ${name} is not one element`);
    return digest;
  });
}

/** circomlib's Poseidon of 1 to 16 inputs, in that form. */
export const poseidon: NodeHash = hasher("circom");

/** The data at one leaf of a commitment: a row of each matrix, or a chunk of the file. */
export type Opening = { index: number; rows: bigint[][] } | { index: number; chunk: Uint8Array };

/**
 * Checks what `seastack open` wrote against what `seastack commit --json` printed.
 * Returns the opened data, or `null` if the proof is invalid.
 */
export function verifyOpening(commitment: string, proof: string): Opening[] | null {
  if (typeof commitment !== "string" || typeof proof !== "string") throw new TypeError("pass both as JSON text");
  const checked = catalogue().verifyOpening(commitment, proof);
  if (checked === undefined) return null;
  const { openings } = JSON.parse(checked) as { openings: { index: number; rows?: string[][]; chunk?: string }[] };
  return openings.map(({ index, rows, chunk = "" }) =>
    rows
      ? { index, rows: rows.map((row) => row.map(BigInt)) }
      : { index, chunk: Uint8Array.from(chunk.slice(2).match(/../g) ?? [], (digits) => parseInt(digits, 16)) },
  );
}
