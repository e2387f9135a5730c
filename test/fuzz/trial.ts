import { Failure } from "../../modules/base/failure";
import { concat } from "../support/bytes";
import { liveHeapBytes } from "../support/engine";
import { fragment, inPieces, mutate, Random, repeat } from "./mutate";

export interface Target {
  readonly samples: (string | Uint8Array)[];
  readonly words?: string[];
  /** The codes of the failures that the parser declares, or a test for them. Any other exception is a finding. */
  readonly refusals: string[] | ((error: Error) => boolean);
  /** The format has length fields, so most edits must leave bytes in place to get past them. */
  readonly isBinary?: boolean;
  /** A target has one of these two: it takes a whole input, or takes pieces and must not grow with them. */
  parse?(bytes: Uint8Array, random: Random): unknown;
  stream?(pieces: Iterable<Uint8Array>, random: Random): unknown;
}

/** One seed in this many gives a streaming parser a flood in place of a mutated sample. */
export const FLOOD_EVERY = 1000;
const FLOOD_BYTES = 1 << 20;
// V8's count of its heap swings by most of a megabyte, so a parser that seems to keep a flood gets a longer one.
const CONFIRMING_BYTES = 8 * FLOOD_BYTES;

function* growthOver(bytes, piece) {
  const before = liveHeapBytes();
  for (let sent = 0; sent < bytes; sent += piece.length) yield piece;
  return liveHeapBytes() - before;
}

/** The start of a document, then one fragment over and over. The parser is still alive when the heap is measured. */
function* flood(target, random, show) {
  const sample = concat(random.pick(target.samples));
  const start = sample.subarray(0, random.below(sample.length));
  const unit = concat(fragment(target, random), random.below(2) ? "" : fragment(target, random));
  const piece = repeat(unit, Math.ceil(1024 / unit.length));
  show?.(concat(start, unit, unit, unit));
  yield start;
  // The first quarter lets the engine compile the parser, and the parser fill its buffers.
  for (let sent = 0; sent < FLOOD_BYTES / 4; sent += piece.length) yield piece;
  if ((yield* growthOver(FLOOD_BYTES, piece)) <= FLOOD_BYTES / 2) return;
  const growth = yield* growthOver(CONFIRMING_BYTES, piece);
  if (growth > CONFIRMING_BYTES / 2)
    throw new RangeError(`The heap grew by ${growth} bytes over ${CONFIRMING_BYTES} of input.`);
}

function isDeclared({ refusals }, error) {
  return Array.isArray(refusals) ? error instanceof Failure && refusals.includes(error.code) : refusals(error);
}

/** Gives `target` the input that `seed` stands for, and says whether it was accepted. Throws a finding. */
export async function trial(target: Target, seed: number, show?: (input: Uint8Array) => void) {
  const random = new Random(seed);
  try {
    if (target.stream && seed % FLOOD_EVERY === 0) await target.stream(flood(target, random, show), random);
    else {
      const input = mutate(target, random, target.isBinary && random.below(4) > 0);
      show?.(input);
      await (target.stream ? target.stream(inPieces(input, random), random) : target.parse(input, random));
    }
    return true;
  } catch (error) {
    if (isDeclared(target, error)) return false;
    throw error;
  }
}

export const replayCommand = (name, seed) => `npm run fuzz -- ${name} --replay ${seed}`;
