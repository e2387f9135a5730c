// The script's side of core/markup/markup-reader.h.
import { native } from "../../base/core/native";
import { CoreStage, STEP_CELLS, STEP_OWN } from "../../base/core/stage";
import { COST, type Fuel, type Need, type Pipe } from "../../base/stage";
import { decodeText } from "../../base/text/decode-text";
import { encodeUtf8 } from "../../base/text/utf8";
import { LANGUAGES } from "../language";
import { MAX_OFFSET, type TextPage } from "../pages/text-page";
import type { Reading } from "../reading";
import { HINTS } from "./hints";
import { References, type Resolved, TOO_LONG } from "./references";

/** In the order of `Mode`. */
const MODES = Object.freeze([
  "markdown",
  "text",
  "article",
  "summary",
  "links",
  "metadata",
  "selector",
  "feed",
  "sitemap",
] as const);
export type MarkupMode = (typeof MODES)[number];

// The members of `Reader`, as indices of `cells`.
const OFFSET = STEP_CELLS;
const CAPACITY = STEP_CELLS + 1;
const SIZE = STEP_CELLS + 2;
const IS_FULL = STEP_CELLS + 3;
const UNWANTED = STEP_CELLS + 4;

// The parts that the reader itself gives. Those before them are the mode's.
const REFERENCE = 32;
const REFRESH = 33;
const BASE = 34;
const REFRESHED = 35;
const FIRST_HINT = 36;

const NO_BLOCKS: readonly Uint8Array[] = Object.freeze([]);
/** Fuel for taking a part beside that for its bytes, and for parsing a URL on top of that. */
const PART_FUEL = 64 * COST.read;
export const URL_FUEL = 64 * COST.read;

const markupBytes = native<(mode: number) => number>("core_markupBytes");
const markupStart =
  native<(block: Uint8Array, mode: number, language: number, url: Uint8Array) => number>("core_markupStart");
const markupStep =
  native<
    (
      block: Uint8Array,
      input: Uint8Array | undefined,
      isEnded: boolean,
      fuel: number,
      page: readonly Uint8Array[],
      selector: Uint8Array | undefined,
      finder: Uint8Array,
    ) => number
  >("core_markupStep");
const markupAnswer =
  native<(block: Uint8Array, part: number, url: Uint8Array, isTooLong: boolean) => number>("core_markupAnswer");

/** What a mode's reader takes of a workspace. */
export function readerBytes(mode: MarkupMode): number {
  return markupBytes(MODES.indexOf(mode));
}

/** Reads HTML or XML in one of the core's modes. */
abstract class MarkupReader extends CoreStage {
  private readonly references: References;

  constructor(
    mode: MarkupMode,
    protected readonly reading: Reading,
    page?: TextPage,
    selector?: Uint8Array,
  ) {
    // The reader's memory is taken first, since a page makes do with what is left.
    const block = reading.space.take(readerBytes(mode));
    const blocks = page?.lend() ?? NO_BLOCKS;
    const finder = page?.finder ?? new Uint8Array(0);
    super(block, (state, input, isEnded, fuel) => markupStep(state, input, isEnded, fuel, blocks, selector, finder));
    this.references = new References(reading);
    this.cells[OFFSET] = Math.min(page?.offset ?? 0, MAX_OFFSET);
    this.cells[CAPACITY] = blocks.reduce((sum, { length }) => sum + length, 0);
    markupStart(block, MODES.indexOf(mode), LANGUAGES.indexOf(reading.language), encodeUtf8(this.references.baseUrl));
  }

  /** Takes one of the mode's own parts. Returns false when no more are wanted. */
  protected take?(part: number, bytes: Uint8Array, fuel: Fuel): boolean;

  protected override serve(status: number, _output: Pipe, fuel: Fuel): Need | undefined {
    const part = status - STEP_OWN;
    const bytes = this.given();
    fuel.left -= PART_FUEL + bytes.length * COST.read;
    if (part < REFERENCE) return this.take?.(part, bytes, fuel) ? undefined : "done";
    if (part >= FIRST_HINT) return void this.reading.hint(HINTS[part - FIRST_HINT]);
    const text = decodeText(bytes);
    if (part === REFRESHED) return void this.references.hintAtRefresh(text);
    fuel.left -= URL_FUEL;
    const url = this.resolve(part, text);
    markupAnswer(this.block, part, encodeUtf8(url ?? ""), url === TOO_LONG);
  }

  private resolve(part: number, text: string): Resolved {
    const { references } = this;
    if (part === BASE) references.rebase(text);
    return part === BASE
      ? references.baseUrl
      : part === REFRESH
        ? references.refreshTarget(text)
        : references.absolute(text);
  }
}

/** A mode whose answer is text, which the core writes into the page. */
export class TextReader extends MarkupReader {
  constructor(
    mode: MarkupMode,
    reading: Reading,
    private readonly page: TextPage,
    selector?: Uint8Array,
  ) {
    super(mode, reading, page, selector);
  }

  override step(input: Pipe, output: Pipe, fuel: Fuel): Need {
    const need = super.step(input, output, fuel);
    this.page.noteWritten(this.cells[SIZE], this.cells[IS_FULL] !== 0);
    return need;
  }
}

/** A mode whose answer is made of the parts that the core gives. */
export abstract class PartReader extends MarkupReader {
  protected abstract override take(part: number, bytes: Uint8Array, fuel: Fuel): boolean;

  /** Saves the core the work of finding more of a part. */
  protected decline(part: number): void {
    this.cells[UNWANTED] |= 1 << part;
  }
}
