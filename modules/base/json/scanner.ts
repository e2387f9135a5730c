// The reader's loop over bytes. A device runs its twin in C, hosts/moddable/json/portholeJsonScan.c: change both together.
import { AFTER, CLOSE_ARRAY, CLOSE_OBJECT, COLUMN, COMMA, ERROR, FIRST_NAME, FIRST_VALUE } from "./grammar";
import { GRAMMAR_TEXT, IN_NAME, IN_STRING, NAME, NEXT, OPEN_ARRAY, OPEN_OBJECT, ROW_BITS, VALUE } from "./grammar";

// The cells that hold a scan's state. Positions are in the window.
export const AT = 0;
export const FILLED = 1;
export const STATE = 2;
export const DEPTH = 3;
/** The depth of the container that is being skipped, or 0. */
export const SKIPPED = 4;
/** What the name, string or word that is being read will be found as. */
export const KIND = 5;
/** Where the last token begins, and its text without quotes. */
export const TOKEN_START = 6;
export const START = 7;
export const END = 8;
/** It has an escape, or a byte that is not ASCII. */
export const NEEDS_DECODING = 9;
/** The children of the container that ended last. */
export const COUNT = 10;
/** The state after a whole document. */
export const AFTER_DOCUMENT = 11;
/** From here on, for each container that is open: twice its commas so far, and one more for an array. */
export const LEVELS = 12;

// What a scan finds.
export const FOUND_OBJECT = 0;
export const FOUND_ARRAY = 1;
export const FOUND_END = 2;
export const FOUND_NAME = 3;
export const FOUND_STRING = 4;
export const FOUND_NUMBER = 5;
export const FOUND_TRUE = 6;
export const FOUND_FALSE = 7;
export const FOUND_NULL = 8;
export const FOUND_NOTHING = 9;
export const FOUND_ERROR = 10;
export const FOUND_TOO_DEEP = 11;

function beginToken(cells: Int32Array, state: number, initial: number): void {
  const isQuoted = state === IN_NAME || state === IN_STRING;
  cells[TOKEN_START] = cells[AT] - 1;
  cells[START] = isQuoted ? cells[AT] : cells[AT] - 1;
  cells[NEEDS_DECODING] = 0;
  if (isQuoted) cells[KIND] = state === IN_NAME ? FOUND_NAME : FOUND_STRING;
  else
    cells[KIND] =
      initial === 0x74 ? FOUND_TRUE : initial === 0x66 ? FOUND_FALSE : initial === 0x6e ? FOUND_NULL : FOUND_NUMBER;
}

function endToken(cells: Int32Array): number {
  const kind = cells[KIND];
  cells[END] = cells[AT] - 1;
  // Only the byte after a number or literal ends it, and that byte is read again.
  if (kind >= FOUND_NUMBER) cells[AT]--;
  if (kind !== FOUND_NAME) cells[STATE] = cells[DEPTH] ? AFTER : cells[AFTER_DOCUMENT];
  return kind;
}

/** Takes a comma or a bracket. */
function punctuate(cells: Int32Array, previous: number, stop: number): number {
  const depth = cells[DEPTH];
  const level = LEVELS + depth - 1;
  const isInArray = depth > 0 && (cells[level] & 1) === 1;
  if (stop === COMMA && depth) {
    cells[level] += 2;
    cells[STATE] = isInArray ? VALUE : NAME;
    return FOUND_NOTHING;
  }
  if (stop === OPEN_ARRAY || stop === OPEN_OBJECT) {
    if (level + 1 === cells.length) return FOUND_TOO_DEEP;
    cells[level + 1] = stop === OPEN_ARRAY ? 1 : 0;
    cells[DEPTH]++;
    cells[STATE] = stop === OPEN_ARRAY ? FIRST_VALUE : FIRST_NAME;
  } else if (depth && stop === (isInArray ? CLOSE_ARRAY : CLOSE_OBJECT)) {
    cells[COUNT] = previous === FIRST_VALUE || previous === FIRST_NAME ? 0 : (cells[level] >>> 1) + 1;
    cells[STATE] = --cells[DEPTH] ? AFTER : cells[AFTER_DOCUMENT];
  } else return FOUND_ERROR;
  if (cells[SKIPPED] && cells[DEPTH] >= cells[SKIPPED]) return FOUND_NOTHING;
  cells[SKIPPED] = 0;
  cells[TOKEN_START] = cells[AT] - 1;
  return stop === OPEN_ARRAY ? FOUND_ARRAY : stop === OPEN_OBJECT ? FOUND_OBJECT : FOUND_END;
}

export class JsonScanner {
  readonly cells: Int32Array;
  /** For the twin in C. */
  readonly cellBuffer: ArrayBuffer;
  readonly grammar = GRAMMAR_TEXT;

  constructor(
    readonly window: Uint8Array,
    maxDepth: number,
  ) {
    this.cellBuffer = new ArrayBuffer((LEVELS + maxDepth) * Int32Array.BYTES_PER_ELEMENT);
    this.cells = new Int32Array(this.cellBuffer);
  }

  /** Reads on to the end of the next token that is not skipped, or of what the window is filled with. */
  scan(): number {
    const { window, cells } = this;
    const next = NEXT;
    const column = COLUMN;
    const filled = cells[FILLED];
    const isSkipping = cells[SKIPPED] > 0;
    let found = FOUND_NOTHING;
    for (let at = cells[AT]; found === FOUND_NOTHING && at < filled;) {
      let state = cells[STATE];
      let previous;
      let bits = 0;
      do {
        bits |= window[at];
        state = next[((previous = state) << ROW_BITS) + column[window[at++]]];
      } while ((isSkipping ? state >= 0 : state === previous) && at < filled);
      cells[AT] = at;
      if (state >= 0) cells[STATE] = state;
      if (state === ERROR) return FOUND_ERROR;
      if (previous > AFTER && !isSkipping) {
        if (bits >= 0x80 || (state > AFTER && state !== previous)) cells[NEEDS_DECODING] = 1;
        if (state <= AFTER) found = endToken(cells);
      } else if (state < 0) found = punctuate(cells, previous, state);
      else if (state > AFTER && !isSkipping) beginToken(cells, state, window[at - 1]);
    }
    return found;
  }
}
