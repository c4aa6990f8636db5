// The two WebAssembly modules. Each is unpacked when it is first needed.
import { inflateSync } from "fflate";

import packed from "../generated/circom-module.js";
import * as small from "../generated/circom.js";

/** How a tree, or a call, hashes. */
export interface HashOptions {
  /** A name from the catalogue. */
  hash?: string;
  /** One of the hash's modes, if not its default. */
  mode?: string;
}

/** @internal */
export type Trees = Pick<typeof small, "LeafTree" | "SparseTree">;

/** @internal */
export function lazily<T extends { initSync(source: { module: BufferSource }): unknown }>(
  exports: T,
  { size, text }: typeof packed,
): () => T {
  let isReady = false;
  return () => {
    if (!isReady) {
      const characters = atob(text);
      const bytes = new Uint8Array(characters.length);
      for (let at = 0; at < bytes.length; at++) bytes[at] = characters.charCodeAt(at);
      const module = new Uint8Array(size);
      inflateSync(bytes, { out: module });
      exports.initSync({ module });
      isReady = true;
    }
    return exports;
  };
}

/** circom's hash of up to four inputs, and the trees over it. @internal */
export const circom = lazily(small, packed);

let others = (): Trees => {
  throw new RangeError('seastack/circom has only the hash "circom" of up to 4 inputs; import from seastack itself');
};

/** Lets the trees use every hash. Only the full entry point calls it, so only that holds them. @internal */
export function provideCatalogue(catalogue: () => Trees): void {
  others = catalogue;
}

/** The modules trust that a string is one. @internal */
export function checkNames(hash: unknown, mode?: unknown): void {
  if (typeof hash !== "string") throw new TypeError(`a hash's name must be a string, not ${typeof hash}`);
  if (mode !== undefined && typeof mode !== "string") throw new TypeError(`a mode must be a string, not ${typeof mode}`);
}

/** Whether the small module will do. @internal */
export function isSmall(hash: string, mode: string | undefined, inputs: number): boolean {
  checkNames(hash, mode);
  return hash.toLowerCase() === "circom" && mode === undefined && inputs >= 1 && inputs <= 4;
}

/** @internal */
export function trees(hash: string, mode: string | undefined, arity: number): Trees {
  return isSmall(hash, mode, arity) ? circom() : others();
}

/** A misspelt option would quietly give another root. @internal */
export function checkOptions(options: unknown, known: string[]): void {
  const isObject = typeof options === "object" && options !== null && !Array.isArray(options);
  const unknown = isObject ? Object.keys(options).find((name) => !known.includes(name)) : typeof options;
  if (unknown !== undefined) throw new TypeError(`the options are { ${known.join(", ")} }, not ${unknown}`);
}
