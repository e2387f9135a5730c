import { bytesOf, concat, concatAll } from "../support/bytes";

/** The same numbers for the same seed, on every engine. */
export class Random {
  constructor(private state: number) {}

  below(bound) {
    let mixed = (this.state = (this.state + 0x9e3779b9) | 0);
    mixed = Math.imul(mixed ^ (mixed >>> 16), 0x85ebca6b);
    mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
    return ((mixed ^ (mixed >>> 16)) >>> 0) % bound;
  }

  pick(choices) {
    return choices[this.below(choices.length)];
  }

  /** From 1 to 2 ** `bits`, each order of magnitude as likely as another. */
  size(bits) {
    return 1 + this.below(2 ** this.below(bits + 1));
  }
}

const MAX_INPUT_BYTES = 40_000;
const EDGE_BYTES = [0, 1, 0x0a, 0x0d, 0x20, 0x7f, 0x80, 0x81, 0x82, 0x84, 0xc0, 0xed, 0xf4, 0xff];
const EDGE_TEXT = "é 日 😀 \u212a İ \ufeff \u2028 \ufffd -1 0 65536 4294967296 1e999 __proto__ constructor".split(" ");

export function repeat(unit, count) {
  const bytes = new Uint8Array(unit.length * count);
  bytes.set(unit);
  for (let done = unit.length; done < bytes.length; done *= 2) bytes.copyWithin(done, 0, done);
  return bytes;
}

/** A short stretch of a sample, or a word of the target's language. */
export function fragment({ samples, words = EDGE_TEXT }, random) {
  if (random.below(2)) return bytesOf(random.pick(random.below(4) ? words : EDGE_TEXT));
  const sample = bytesOf(random.pick(samples));
  return sample.subarray(random.below(sample.length)).subarray(0, random.size(6));
}

/** Each gives the bytes to put in at a place, and how many to take out there. */
const EDITS = [
  (rest, random) => [Uint8Array.of(rest[0] ^ (1 << random.below(8))), 1],
  (rest, random) => [Uint8Array.of(rest[0] + random.pick([-1, 1])), 1],
  (rest, random) => [Uint8Array.of(random.pick(EDGE_BYTES)), random.below(2)],
  (rest, random) => ["", random.below(8) ? random.size(5) : rest.length],
  (rest, random, target) => [fragment(target, random), 0],
  (rest, random, target) => [fragment(target, random), random.size(4)],
  (rest, random, target) => [repeat(fragment(target, random), random.size(random.below(8) ? 4 : 12)), 0],
];

/** One of the target's samples, after a few edits. With `keepsLength`, each edit overwrites and none moves a byte. */
export function mutate(target, random, keepsLength = false) {
  let bytes = concat(random.pick(target.samples));
  for (let edits = random.size(3); edits > 0; edits--) {
    const at = random.below(bytes.length + 1);
    const [added, removed] = random.pick(EDITS)(bytes.subarray(at), random, target);
    if (keepsLength) bytes.set(bytesOf(added).subarray(0, bytes.length - at), at);
    else bytes = concatAll([bytes.subarray(0, at), added, bytes.subarray(at + removed)]).subarray(0, MAX_INPUT_BYTES);
  }
  return bytes;
}

/** `bytes` as a socket might deliver them. */
export function* inPieces(bytes, random) {
  const size = Math.max(random.size(11), bytes.length >> 5);
  for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
}
