// The decision before a chip mounts, on hand-made blocks. storage.test.ts and layouts.test.ts in test/chip have it
// with littlefs itself.
import { test } from "uvu";
import * as assert from "uvu/assert";
import { findStart, LATE_START } from "../../hosts/moddable/littlefs/layout";
import { LittlefsVolume } from "../../hosts/moddable/littlefs/volume";
import { patternBytes } from "../support/bytes";

const BLOCK = 4096;
const [MOUNTS, CORRUPT] = [0, -84];
const SUPERBLOCK = [
  [0x0ff00008, "littlefs"],
  [0x20100018, "\0".repeat(24)],
];
const FILE = [[0x00100403, "one"]];

/** CRC-32 without the final inversion, as littlefs has it. */
function crcOf(bytes: Buffer) {
  let crc = -1;
  for (const byte of bytes) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  }
  return crc;
}

/** A metadata block. Each commit is a list of tags with their data. */
function blockOf(revision: number, ...commits) {
  const block = Buffer.alloc(BLOCK, 0xff);
  let [start, at, previous] = [0, block.writeUInt32LE(revision), -1];
  const writeTag = (tag) => ([at, previous] = [block.writeInt32BE(tag ^ previous, at), tag]);
  for (const commit of commits) {
    for (const [tag, data] of commit) {
      writeTag(tag);
      at += block.write(data, at);
    }
    const end = Math.ceil((at + 8) / 16) * 16;
    writeTag(0x500ffc00 + end - at - 4);
    block.writeInt32LE(crcOf(block.subarray(start, at)), at);
    start = at = end;
  }
  return block;
}

const erased = () => Buffer.alloc(BLOCK, 0xff);
const empty = () => blockOf(1, SUPERBLOCK);
const used = (revision = 2) => blockOf(revision, SUPERBLOCK, FILE, FILE);
const flipped = (block: Buffer, bit: number) => ((block[bit >> 3] ^= 1 << (bit & 7)), block);

function outcome(mountResult: number | Error, ...blocks: Buffer[]) {
  const flash = Buffer.concat(blocks);
  let hasErased = false;
  const volume = new LittlefsVolume({
    size: () => flash.length,
    word: (offset) => flash.readInt32BE(offset),
    crc: (start, end) => crcOf(flash.subarray(start, end)),
    hasRecord: () => false,
    tryMount() {
      if (mountResult instanceof Error) throw mountResult;
      return { error: mountResult };
    },
    select() {},
    erase: () => (hasErased = true),
  });
  try {
    volume.prepare();
    return hasErased ? "formats" : "mounts";
  } catch (error) {
    assert.not(hasErased);
    return error.message;
  }
}

test("no flipped bit in the first commit of both superblocks leads to a format", () => {
  for (let bit = 0; bit < 52 * 8; bit++) {
    assert.match(
      outcome(CORRUPT, flipped(empty(), bit), flipped(blockOf(2, [...SUPERBLOCK, ...FILE]), bit)),
      "damaged",
    );
  }
});

test("a later commit or a folder shows a file system whose superblocks have no signature left", () => {
  assert.match(outcome(CORRUPT, erased(), used().fill(0, 0, 64)), "damaged");
  assert.match(outcome(CORRUPT, erased(), erased(), blockOf(1, FILE)), "damaged");
});

test("erased flash, other content and a format that was cut at any byte are formatted", () => {
  for (const block of [erased(), Buffer.alloc(BLOCK), Buffer.from(patternBytes(BLOCK))]) {
    assert.is(outcome(CORRUPT, block, block, block), "formats");
  }
  for (let at = 0; at < 52; at++) assert.is(outcome(CORRUPT, empty().fill(0xff, at), erased()), "formats");
});

test("a mount that lacks memory formats nothing", () => {
  assert.match(outcome(new Error("LFS ERR -12"), erased(), erased()), "ERR -12");
});

test("a mount that would drop intact commits is refused", () => {
  assert.match(outcome(MOUNTS, used(1), flipped(used(2), 69 * 8)), "broken record");
  assert.match(outcome(MOUNTS, empty(), flipped(used(), 9 * 8)), "broken record");
});

test("what a power cut leaves of a commit or an erase mounts", () => {
  assert.is(outcome(MOUNTS, empty(), used().fill(0xff, 86)), "mounts");
  assert.is(outcome(MOUNTS, used(1).fill(0xff, 0, 64), used(2)), "mounts");
  assert.is(outcome(MOUNTS, flipped(used(255), 69 * 8), used(256)), "mounts");
});

const LATE_BLOCK = LATE_START / BLOCK;
const data = () => Buffer.from(patternBytes(BLOCK));
const brokenAt = (block: number) => ({ error: CORRUPT, block });

/** Two file systems on a flash with no record. Unless told otherwise, each is whole and has Porthole's folder. */
function choice(early, late) {
  const flash = Buffer.alloc(LATE_START + 2 * BLOCK, 0xff);
  Buffer.concat(early.blocks ?? [used(1), used(2)]).copy(flash);
  Buffer.concat(late.blocks ?? [used(1), used(2)]).copy(flash, LATE_START);
  const start = findStart({
    size: () => flash.length + 16 * BLOCK,
    word: (offset) => (offset < 0 || offset >= flash.length ? -1 : flash.readInt32BE(offset)),
    crc: (start, end) => crcOf(flash.subarray(start, end)),
    tryMount(start, uses) {
      const { error = 0, block = 0, found = true, uses: blocks = [] } = start ? late : early;
      for (const at of [start / BLOCK, start / BLOCK + 1, ...blocks]) uses[at] = 1;
      return { error, block, found };
    },
  });
  return start === undefined ? "neither" : start ? "late" : "early";
}

const overImage = () => [used(0x7345_1201), used(0x7345_1202)];
const damaged = () => [flipped(used(1), 9 * 8), flipped(used(2), 9 * 8)];

for (const [evidence, early, late, expected] of [
  ["the late superblocks are gone", {}, { blocks: [data(), erased()] }, "early"],
  ["the early superblocks are gone", { blocks: [data(), data()] }, {}, "late"],
  ["the late one breaks at a block of the early one", { uses: [90] }, brokenAt(90), "early"],
  ["the early one breaks at a block of the late one", { blocks: overImage(), ...brokenAt(90) }, { uses: [90] }, "late"],
  ["the early one was made over an image", { blocks: overImage(), found: false }, {}, "early"],
  ["that one is broken for another reason", { blocks: overImage(), ...brokenAt(90) }, {}, "neither"],
  ["an early one that was made on erased flash is broken", brokenAt(90), {}, "late"],
  ["its superblocks are what is broken", { blocks: damaged(), ...brokenAt(0) }, {}, "neither"],
  ["both are broken", brokenAt(90), brokenAt(91), "neither"],
  ["one late superblock has been written over", {}, { blocks: [used(), data()] }, "early"],
  ["the late one is broken for another reason", { found: false }, brokenAt(90), "neither"],
  [
    "the late one lies in the early one's files",
    { uses: [LATE_BLOCK], found: false },
    { blocks: [used(), erased()] },
    "early",
  ],
  ["the early one is from 0.1.0", { found: false }, {}, "late"],
  ["nothing gives their order", {}, {}, "neither"],
]) {
  test(`of two file systems, ${expected === "neither" ? expected : `the ${expected} one`} is taken if ${evidence}`, () => {
    assert.is(choice(early, late), expected);
  });
}

test.run();
