// Usage: node zk-kit.cjs EXPORT PROOF. Checks both with zk-kit, and prints a proof of its own.
const assert = require("node:assert/strict");
const fs = require("node:fs");

const { LeanIMT } = require("@zk-kit/lean-imt");
const { poseidon2 } = require("poseidon-lite");

const [exported, proved] = process.argv.slice(2).map((path) => fs.readFileSync(path, "utf8"));
const hash = (left, right) => poseidon2([left, right]);
const tree = LeanIMT.import(hash, exported);
const proof = JSON.parse(proved, (_, value) => (typeof value === "string" ? BigInt(value) : value));

assert.equal(new LeanIMT(hash, tree.leaves).export(), exported.trim());
assert.equal(proof.root, tree.root);
assert.ok(tree.verifyProof(proof));
console.log(JSON.stringify(tree.generateProof(3), (_, value) => (typeof value === "bigint" ? `${value}` : value)));
