import { byteLength, countChars } from "../measure";
import { HEADING, PRE, ROW } from "./elements";
import type { Blocks } from "./layout";
import { linkedSize, withoutLinks } from "./line";
import type { Outbox } from "./outbox";
import { NONE } from "./tree";

/** A block with this many characters outside links is prose. */
const MIN_PROSE = 90;
/** This much prose is surely an article. Until then links are left out, so that a small cap holds the most text. */
export const OPENING = 500;
/** Bytes of short blocks that wait to see whether prose follows. */
const MAX_WAITING = 1200;
/** Bytes of the start of the page, kept in case there is no article. */
const MAX_SPARE = 3072;
const NO_ARTICLE = '\n\n[No article was found. Mode "markdown" gives the whole page.]';
const SENTENCE_ENDS = '.!?"”。！？」';
const FIRST_IDEOGRAPH = "\u2e80";

/**
 * Decides in one pass which blocks are the article. Prose is, and so is whatever shares its container. Short blocks
 * elsewhere are only if prose follows them before a run of links does.
 */
export class Sieve implements Blocks {
  // Where the next block stands.
  inFurniture = false;
  parentDepth = NONE;
  sameElement = false;
  spareFull = false;
  /** The outermost open parent of prose. */
  containerDepth = NONE;
  /** The weight of all prose so far. */
  prose = 0;
  /** The weight of the latest short blocks that read as one text: sentences, or lines of one element. */
  private passage = 0;
  private started = false;
  private lastWasWritten = false;
  private headline = "";
  private waiting = "";
  private spare = "";
  private spareBytes = 0;
  private title = "";
  /** The gap of a dropped block, where it is wider than that of the next. */
  private owedGap = "";
  private droppedLinks = 0;

  constructor(private readonly outbox: Outbox) {}

  titled(title: string): void {
    this.title = title;
  }

  block(gap: string, text: string, kind: number): void {
    if (!gap && this.lastWasWritten) {
      this.write(this.prose < OPENING ? withoutLinks(text) : text);
      if (!kind) this.prose += MIN_PROSE;
      return;
    }
    if (!this.spareFull) {
      const addition = (this.spare ? gap : "") + withoutLinks(text);
      this.spare += addition;
      this.spareBytes += byteLength(addition);
      this.spareFull = this.spareBytes > MAX_SPARE;
    }
    if (this.owedGap.length > gap.length) gap = this.owedGap;
    this.owedGap = "";
    if (this.inFurniture) return this.drop(gap);
    // Within an article that is certain there is nothing to weigh.
    const contained = this.containerDepth < NONE;
    if (contained && this.prose >= 2 * OPENING && this.parentDepth >= this.containerDepth) {
      this.prose += MIN_PROSE;
      return this.write(gap + text);
    }

    const plain = withoutLinks(text);
    const linked = plain === text ? 0 : linkedSize(text);
    const unlinked = countChars(plain) - linked;
    const shown = gap + (this.prose < OPENING ? plain : text);
    if (this.isProse(plain, kind, linked, unlinked)) {
      // All of a page shares `<body>`, which says nothing.
      if (this.parentDepth > 1 && this.parentDepth < this.containerDepth) this.containerDepth = this.parentDepth;
      this.write(shown);
    } else if (kind & HEADING && !this.started && plain.startsWith("# ")) {
      this.headline = plain;
      this.waiting = "";
    } else if (linked > unlinked && !(kind & HEADING) && !(contained && this.prose >= OPENING)) {
      if (!contained && !this.headline) this.waiting = "";
      this.droppedLinks += linked;
      this.drop(gap);
    } else if (contained || kind & PRE || byteLength(this.waiting) > MAX_WAITING) this.write(shown);
    else {
      this.waiting += shown;
      this.lastWasWritten = false;
    }
  }

  finish(): void {
    if (!this.started) this.outbox.text = this.spare ? this.spare + (this.spareFull ? NO_ARTICLE : "") : this.title;
    else if (this.prose < OPENING) this.write(this.droppedLinks > MAX_SPARE ? NO_ARTICLE : "");
  }

  /** Counts the block as prose if it is. */
  private isProse(plain: string, kind: number, linked: number, unlinked: number): boolean {
    const isText = !(kind & (HEADING | ROW)) && 2 * unlinked > linked;
    const last = plain.slice(-1);
    // A character of Chinese, Japanese or Korean says about as much as three letters.
    const weight = plain > FIRST_IDEOGRAPH || last > FIRST_IDEOGRAPH ? 3 * unlinked : unlinked;
    this.passage = isText && (this.sameElement || SENTENCE_ENDS.includes(last)) ? this.passage + weight : 0;
    this.sameElement = true;
    if (!isText || (weight < MIN_PROSE && this.passage < 2 * MIN_PROSE)) return false;
    this.prose += weight;
    return true;
  }

  private drop(gap: string): void {
    this.owedGap = gap;
    this.lastWasWritten = false;
  }

  private write(text: string): void {
    text = this.waiting + text;
    this.waiting = "";
    if (!this.started) {
      const headline = this.headline || (this.title && `# ${this.title}`);
      text = (headline && `${headline}\n\n`) + text.trimStart();
      this.started = this.spareFull = true;
      this.spare = this.headline = this.title = "";
    }
    this.lastWasWritten = true;
    this.outbox.text += text;
  }
}
