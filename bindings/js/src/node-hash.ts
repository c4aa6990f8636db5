import type { Value } from "./integers.js";

/** A hash that takes its inputs one by one, as zk-kit's LeanIMT passes them, or in a list, as its other trees do. */
export type NodeHash = (...inputs: Value[] | [readonly Value[]]) => bigint;

/** @internal */
export function nodeHash(hash: (inputs: readonly Value[]) => bigint): NodeHash {
  return (...inputs) => hash((inputs.length === 1 && typeof inputs[0] === "object" ? inputs[0] : inputs) as Value[]);
}
