// The host of the platform in `main.roc`:
//
//     terrace build hello.roc && node host.mjs hello.wasm World
import { readFileSync } from "node:fs";

const WORD_SIZE = 4;
const PAGE_SIZE = 65536;
// A block is preceded by the logarithm of its size, in a header that keeps it aligned.
const BLOCK_HEADER_SIZE = 16;
const freeBlocks = Array.from({ length: 33 }, () => []);
let memory, words, heapEnd;

const getBytes = (address, length) => Buffer.from(memory.buffer, address >>> 0, length >>> 0);
const getSizeLog = (block) => words[(block >>> 2) - 1];

function allocate(size) {
  const sizeLog = 32 - Math.clz32(Math.max(size >>> 0, 16) - 1);
  if (freeBlocks[sizeLog].length > 0) return freeBlocks[sizeLog].pop();
  const block = heapEnd + BLOCK_HEADER_SIZE;
  heapEnd = block + 2 ** sizeLog;
  if (heapEnd > words.byteLength) {
    memory.grow(Math.ceil((heapEnd - words.byteLength) / PAGE_SIZE) + 256);
    words = new Uint32Array(memory.buffer);
  }
  words[(block >>> 2) - 1] = sizeLog;
  return block;
}

function deallocate(block) {
  freeBlocks[getSizeLog(block)].push(block >>> 0);
}

function reallocate(block, size) {
  const oldSize = 2 ** getSizeLog(block);
  if (size >>> 0 <= oldSize) return block;
  const moved = allocate(size);
  getBytes(block, oldSize).copy(getBytes(moved, oldSize));
  deallocate(block);
  return moved;
}

// Returns the data pointer of an allocation whose header ends with a reference count of 1.
function allocateValue(headerSize, size) {
  const data = allocate(headerSize + size) + headerSize;
  words[(data >>> 2) - 1] = 1;
  return data;
}

function storeStr(address, text) {
  const length = Buffer.byteLength(text);
  const data = allocateValue(WORD_SIZE, length);
  getBytes(data, length).write(text);
  words.set([data, length << 1, length], address >>> 2);
}

// Returns a copy of the bytes of the string at `address`, and releases it.
function takeStr(address) {
  const [bytes, capacityWord, length] = words.subarray(address >>> 2, (address >>> 2) + 3);
  if (length >>> 31) return Buffer.from(getBytes(address, (length >>> 24) & 0x7f));
  const copy = Buffer.from(getBytes(bytes, length));
  const refcountIndex = ((capacityWord & 1 ? capacityWord : bytes) >>> 2) - 1;
  if (words[refcountIndex] !== 0 && --words[refcountIndex] === 0) deallocate(refcountIndex * WORD_SIZE);
  return copy;
}

const report = (bytes, length) => console.error(getBytes(bytes, length).toString());
const env = {
  roc_alloc: allocate,
  roc_realloc: reallocate,
  roc_dealloc: deallocate,
  roc_dbg: report,
  roc_expect_failed: report,
  roc_crashed(bytes, length) {
    throw new Error(`the app crashed: ${getBytes(bytes, length)}`);
  },
  node_write: (address) => void process.stdout.write(takeStr(address)),
};

const [path, ...appArguments] = process.argv.slice(2);
const { exports } = (await WebAssembly.instantiate(readFileSync(path), { env })).instance;
memory = exports.memory;
words = new Uint32Array(memory.buffer);
heapEnd = exports.__heap_base.value;

// A list of reference-counted elements has a header of two words. A list is passed by address.
const elements = allocateValue(2 * WORD_SIZE, appArguments.length * 3 * WORD_SIZE);
appArguments.forEach((text, index) => storeStr(elements + index * 3 * WORD_SIZE, text));
const list = allocate(3 * WORD_SIZE);
words.set([elements, appArguments.length, appArguments.length << 1], list >>> 2);
process.exitCode = exports.node_main(list);
