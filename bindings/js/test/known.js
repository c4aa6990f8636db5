// The known answers of the Rust library's tests.
import fs from "node:fs";

export const BN254 = 21888242871839275222246405745257275088548364400416034343698204186575808495617n;

/** With bigints for its hex strings. */
export function vectors(name) {
  const text = fs.readFileSync(new URL(`../../../crates/seastack/tests/vectors/${name}.json`, import.meta.url));
  return JSON.parse(text, (_, value) => (/^0x./.test(value) && typeof value === "string" ? BigInt(value) : value));
}
