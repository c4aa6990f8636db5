// Either side of a comparison in JavaScript. It answers as those in Rust do; see harness/src/lib.rs.
import { execFileSync } from "node:child_process";
import { createInterface } from "node:readline";

import { load } from "./libraries.js";
import { values } from "./values.js";

const HASHES = 512;
const library = await load(process.argv.includes("peer"));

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
