import { HEADING, ROW } from "../markup/elements";
import { countChars } from "../measure";
import { LINK_WORDS, MARKS } from "../text/line";

const SENTENCE_ENDS = '.!?"”“。！？';
const FIRST_IDEOGRAPH = "\u2e80";
/** A character of Chinese, Japanese or Korean says about as much as this many letters. */
const IDEOGRAPH_WEIGHT = 3;

/** What is known of one block of a page, such as a paragraph or a list item, without its text. */
export class Block {
  /** Its characters outside links, and inside. */
  plain = 0;
  linked = 0;
  private last = "";
  private isIdeographic = false;

  /** `start` is its position in the draft. */
  constructor(
    readonly kind: number,
    readonly start: number,
  ) {}

  get isText(): boolean {
    return !(this.kind & (HEADING | ROW)) && 2 * this.plain > this.linked;
  }

  get isMostlyLinks(): boolean {
    return this.linked > this.plain;
  }

  get endsSentence(): boolean {
    return this.last !== "" && SENTENCE_ENDS.includes(this.last);
  }

  get leadsOn(): boolean {
    return this.last === ":";
  }

  get weight(): number {
    return this.isIdeographic ? IDEOGRAPH_WEIGHT * this.plain : this.plain;
  }

  add(text: string, role: number): void {
    if (role === MARKS) return;
    if (role === LINK_WORDS) this.linked += countChars(text);
    else this.plain += countChars(text);
    this.last = text.slice(-1);
    this.isIdeographic ||= text > FIRST_IDEOGRAPH || this.last > FIRST_IDEOGRAPH;
  }
}
