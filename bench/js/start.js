// Prints the seconds from before the import to the first digest, and that digest.
import { load } from "./libraries.js";

const start = performance.now();
const digest = (await load(process.argv.includes("peer"))).hash([1n, 2n]);
console.log(`${(performance.now() - start) / 1000} ${digest}`);
