// The small entry point: circom's hash of one to four inputs, and the trees over it.
import { decodeOne, encode } from "./integers.js";
import type { Values } from "./integers.js";
import { circom, isSmall } from "./modules.js";
import { nodeHash } from "./node-hash.js";
import type { NodeHash } from "./node-hash.js";

export * from "./common.js";

/** circomlib's Poseidon of one to four field elements. */
export function hash(name: "circom", inputs: Values): bigint {
  if (!isSmall(name, undefined, 1)) throw new RangeError('seastack/circom has only the hash "circom"');
  return decodeOne(circom().hashRows(encode(inputs, "inputs"), 1));
}

/** The same, in the form that zk-kit's trees take as their hash. */
export const poseidon: NodeHash = nodeHash((inputs) => hash("circom", inputs));
