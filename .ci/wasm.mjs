// Runs a test built for wasm32-unknown-unknown, and lends it standard input and output.
import { readFileSync } from "node:fs";

const input = readFileSync(0);
const output = [];
let position = 0;
const host = {
  read_byte: () => (position < input.length ? input[position++] : -1),
  write_byte: (byte) => output.push(byte),
};

const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]), { host });
try {
  process.exitCode = instance.exports.main(0, 0);
  process.stdout.write(Buffer.from(output));
} catch (trap) {
  process.stderr.write(Buffer.from(output));
  throw trap;
}
