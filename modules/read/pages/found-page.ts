// The script's side of core/find/find-passages.h.
import { native } from "../../base/core/native";
import { invalidInput } from "../../base/failure";
import { JsonText } from "../../base/json/values";
import { noMemory } from "../../base/memory/budget";
import { encodeUtf8 } from "../../base/text/utf8";
import { MAX_OFFSET, type PageResult, TextPage, type Window } from "./text-page";

// The members of `Finder`, as indices of 32-bit numbers.
const OFFSET = 0;
const CAPACITY = 1;
const SIZE = 2;
const IS_FULL = 3;
const NEXT_OFFSET = 4;
const POSITION = 8;
const MOST_WORDS = 9;

const MAX_WORDS = 16;
const MAX_LETTERS = 128;
const MAX_TEXT_BYTES = 2_000_000_000;
/** Models part their words with commas and bars too. A comma inside a word, as in 1,609, stays. */
const SEPARATOR = /,?[\s|]+|,$/;
const SPACES = /\s+/;

export const findBytes = native<() => number>("core_findBytes");
const findStart = native<(block: Uint8Array, words: Uint8Array) => number>("core_findStart");
const findWrite = native<(block: Uint8Array, text: Uint8Array, page: Uint8Array[]) => number>("core_findWrite");
const findEnd = native<(block: Uint8Array, page: Uint8Array[]) => number>("core_findEnd");

/** The words of a `find`. What is in double quotes is one of them. Throws `InvalidInput`. */
export function readWords(find: string): string[] {
  const refusal = (): Error => invalidInput(`"find" takes 1 to ${MAX_WORDS} words, in ${MAX_LETTERS} characters.`);
  if (find.length > MAX_LETTERS) throw refusal();
  const words: string[] = [];
  find.split('"').forEach((part, index, { length }) => {
    const isQuoted = index % 2 && index < length - 1;
    for (const word of isQuoted ? [part.trim().split(SPACES).join(" ")] : part.split(SEPARATOR)) {
      if (word && !words.includes(word)) words.push(word);
    }
  });
  if (!words.length || words.length > MAX_WORDS) throw refusal();
  return words;
}

/** One page of the passages of a text that hold some words. `offset` counts the bytes of the whole text. */
export class FoundPage extends TextPage {
  private blocks: Uint8Array[] | undefined = undefined;

  constructor(
    window: Window,
    private readonly words: readonly string[],
  ) {
    super(window);
  }

  override lend(): Uint8Array[] {
    if (this.blocks) return this.blocks;
    // The finder's memory is taken first, since a page makes do with what is left.
    const finder = (this.finder = this.buffer.lease.allocate(findBytes()));
    this.blocks = super.lend();
    const cells = cellsOf(finder);
    cells[OFFSET] = Math.min(this.offset, MAX_OFFSET);
    cells[CAPACITY] = this.buffer.length;
    findStart(finder, encodeUtf8(`${this.words.join("\n")}\n`));
    return this.blocks;
  }

  override write(bytes: Uint8Array): boolean {
    const blocks = this.lend();
    return !!findWrite(this.finder as Uint8Array, bytes, blocks);
  }

  /** Call once. */
  override result(): PageResult {
    const { buffer, finder, blocks } = this;
    if (!finder || !blocks) return { body: "", truncated: false, hint: "There is no text to search." };
    findEnd(finder, blocks);
    const cells = cellsOf(finder);
    if (cells[IS_FULL] && !cells[SIZE] && buffer.length < buffer.limit) throw noMemory("the answer");
    buffer.truncate(cells[SIZE]);
    const result: PageResult = { body: new JsonText(buffer), truncated: !!cells[IS_FULL] };
    if (result.truncated) result.next_offset = cells[NEXT_OFFSET];
    result.hint = this.hintFor(cells);
    buffer.lease.free(finder);
    return result;
  }

  private hintFor(cells: Int32Array): string | undefined {
    const { length } = this.words;
    const most = cells[MOST_WORDS];
    if (cells[POSITION] === MAX_TEXT_BYTES) return `Only the first ${MAX_TEXT_BYTES} bytes were searched.`;
    if (!most) return `No match in ${cells[POSITION]} bytes of text. "find" takes plain words, not patterns.`;
    if (!cells[SIZE]) return cells[IS_FULL] ? "No passage fits. Raise max_body_bytes." : "No match after offset.";
    return most < length ? `No passage has all ${length} words. These have ${most} of them.` : undefined;
  }
}

function cellsOf({ buffer, byteOffset }: Uint8Array): Int32Array {
  return new Int32Array(buffer, byteOffset, MOST_WORDS + 1);
}
