// Either side of a comparison in JavaScript. It answers as those in Rust do; see harness/src/lib.rs.
import { execFileSync } from "node:child_process";
import { createInterface } from "node:readline";

import { load } from "./libraries.js";

const HASHES = 512;
const library = await load(process.argv.includes("peer"));

/** Integers of four limbs of 61 bits, from SplitMix64. */
function values(count) {
  const mix = (x, shift, factor) => BigInt.asUintN(64, (x ^ (x >> shift)) * factor);
  const limb = (index) => {
    const x = BigInt.asUintN(64, BigInt(index + 1) * 0x9e3779b97f4a7c15n);
    return BigInt.asUintN(61, mix(mix(mix(x, 30n, 0xbf58476d1ce4e5b9n), 27n, 0x94d049bb133111ebn), 31n, 1n));
  };
  return Array.from({ length: count }, (_, at) => [3, 2, 1, 0].reduce((sum, it) => (sum << 64n) | limb(4 * at + it), 0n));
}

/** The seconds that a task takes, and its result. */
function run(task) {
  if (task === "start") {
    const printed = execFileSync(process.execPath, [`${import.meta.dirname}/start.js`, ...process.argv.slice(2)]);
    const [seconds, digest] = printed.toString().split(" ");
    return [Number(seconds), BigInt(digest)];
  }
  const inputs = values(task === "hash" ? HASHES : 2 ** task.tree.log_leaves);
  const start = performance.now();
  const result = task === "hash" ? inputs.reduce((digest, next) => library.hash([digest, next]), 0n) : library.root(inputs);
  return [(performance.now() - start) / 1000, result];
}

for await (const line of createInterface(process.stdin)) {
  const [seconds, result] = run(JSON.parse(line).work.java_script);
  const output = [...Buffer.from(result.toString(16).padStart(64, "0"), "hex").reverse()];
  console.log(JSON.stringify({ seconds, output }));
}
