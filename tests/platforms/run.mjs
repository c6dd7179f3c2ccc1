// Runs a test host that was built for wasm32.
import { readFileSync, writeSync } from "node:fs";

const write = (descriptor, address, size) => writeSync(descriptor, new Uint8Array(instance.exports.memory.buffer, address, size));
const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]), { env: { write, exit: process.exit } });
instance.exports._start();
