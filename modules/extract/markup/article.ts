import type { Output, Reader } from "../reader";
import { exceeds, size } from "./characters";
import { BLOCK, FURNITURE, HEADING, PRE, ROOT, ROW, SILENT } from "./elements";
import { CERTAIN, CONTENT, DOUBTFUL, judge } from "./furniture";
import { type Blocks, Layout } from "./layout";
import { LINK_END, LINK_START, withLinks } from "./line";
import { References, type Resolve } from "./references";
import { MAX_DEPTH, visit, type Visitor } from "./tree";

/** A block with this many characters outside links is prose. */
const MIN_PROSE = 90;
/** This much prose is surely an article. Until then links are left out, so that a small cap holds the most text. */
const OPENING = 500;
/** Short blocks that wait to see whether prose follows. */
const MAX_WAITING = 1200;
/** The start of the page, kept in case there is no article. */
const MAX_SPARE = 2400;
const SPARE_WAS_CUT = '\n\n[No article was found. Mode "markdown" gives the rest of the page.]';
const NONE = MAX_DEPTH;

export function articleReader(output: Output, resolve: Resolve): Reader {
  return visit(new Article(output, new References(resolve)));
}

/**
 * Finds the article in one pass. Elements named as furniture are dropped. Of the rest, prose is written, with whatever
 * shares its container; short blocks elsewhere are written only if prose follows before a run of links does.
 */
class Article implements Visitor, Blocks {
  done = false;
  private readonly layout: Layout;
  private readonly blockDepths: number[] = [];
  private furnitureDepth = NONE;
  private furnitureVerdict = CERTAIN;
  /** The parent of the latest prose. */
  private containerDepth = NONE;
  /** A `<main>`, or an `<article>` with the headline, whose end is the end of the answer. */
  private mainDepth = NONE;
  private articleDepth = NONE;
  private proseBeforeMain = 0;
  private prose = 0;
  private started = false;
  private headline = "";
  private waiting = "";
  private spare = "";
  private spareFull = false;
  /** The gap of a dropped block, where it is wider than that of the next. */
  private owedGap = "";
  private lastWasWritten = false;

  constructor(
    private readonly output: Output,
    private readonly references: References,
  ) {
    this.layout = new Layout(this, "lean", references);
  }

  open(name: string, kind: number, source: string, depth: number): boolean {
    if (!(kind & (BLOCK | FURNITURE))) {
      return this.furnitureDepth < NONE && this.spareFull
        ? !(kind & SILENT)
        : this.layout.open(name, kind, source, depth);
    }
    if (!(kind & BLOCK)) return false;
    if (!this.layout.open(name, kind, source, depth)) return false;
    this.blockDepths.push(depth);
    if (this.furnitureDepth < NONE) {
      const doubtful = this.furnitureVerdict === DOUBTFUL && this.prose < OPENING;
      if (name !== "main" && !(doubtful && (name === "h1" || judge(name, kind, source) === CONTENT))) return true;
      this.furnitureDepth = NONE;
    } else if (!(kind & (ROOT | HEADING))) {
      const verdict = judge(name, kind, source);
      if (verdict > CONTENT) {
        this.furnitureDepth = depth;
        this.furnitureVerdict = verdict;
        return true;
      }
    }
    if (name === "article" && this.articleDepth === NONE) this.articleDepth = depth;
    const mainDepth = name === "main" ? depth : name === "h1" ? this.articleDepth : NONE;
    if (mainDepth < NONE && (this.mainDepth === NONE || this.prose < OPENING)) {
      this.mainDepth = mainDepth;
      this.proseBeforeMain = this.prose;
    }
    return true;
  }

  close(name: string, kind: number, depth: number): void {
    this.layout.close(name, kind, depth);
    if (!(kind & BLOCK)) return;
    this.blockDepths.pop();
    if (depth === this.furnitureDepth) this.furnitureDepth = NONE;
    if (depth === this.containerDepth) this.containerDepth = NONE;
    if (depth === this.articleDepth) this.articleDepth = NONE;
    if (depth === this.mainDepth) {
      this.mainDepth = NONE;
      if (this.prose - this.proseBeforeMain >= OPENING) this.done = true;
    }
  }

  text(text: string): void {
    if (this.furnitureDepth === NONE || !this.spareFull) this.layout.text(text);
  }

  block(gap: string, text: string, kind: number): void {
    let plain = text;
    let linked = 0;
    if (text.includes(LINK_START)) {
      plain = withLinks(text);
      linked = linkedSize(text);
    }
    if (!this.spareFull) {
      this.spare += (this.spare ? gap : "") + plain;
      this.spareFull = exceeds(this.spare, MAX_SPARE);
    }
    if (this.furnitureDepth < NONE) return this.drop(gap);
    if (this.prose < OPENING) text = plain;
    if (!gap && this.lastWasWritten) return this.write(text);
    if (this.owedGap.length > gap.length) gap = this.owedGap;
    this.owedGap = "";

    const unlinked = size(plain) - linked;
    // A character of Chinese, Japanese or Korean says about as much as three letters.
    const weight = (plain.codePointAt(plain.length >> 1) ?? 0) > 0x2e80 ? 3 * unlinked : unlinked;
    const contained = this.containerDepth < NONE;
    if (!(kind & (HEADING | ROW)) && weight >= MIN_PROSE && 2 * unlinked > linked) {
      const parent = this.blockDepths[this.blockDepths.length - 2] ?? NONE;
      if (parent > 1 && parent < this.containerDepth) this.containerDepth = parent;
      this.write(gap + text);
      this.prose += weight;
    } else if (kind & HEADING && plain.startsWith("# ") && !this.started) {
      this.headline = plain;
      this.waiting = "";
    } else if (linked > unlinked && !(kind & HEADING) && !(contained && this.prose >= OPENING)) {
      if (!contained && !this.headline) this.waiting = "";
      this.drop(gap);
    } else if (contained || kind & PRE || exceeds(this.waiting, MAX_WAITING)) this.write(gap + text);
    else {
      this.waiting += gap + text;
      this.lastWasWritten = false;
    }
  }

  end(): void {
    // Both the tree and the layout end here; the layout first has a last block to give.
    if (this.ending) return;
    this.ending = true;
    this.layout.end();
    if (this.done) return;
    if (this.started) {
      if (this.prose < OPENING) this.write("");
    } else this.output.write(this.spare ? this.spare + (this.spareFull ? SPARE_WAS_CUT : "") : this.layout.title.text);
  }
  private ending = false;

  private drop(gap: string): void {
    if (gap.length > this.owedGap.length) this.owedGap = gap;
    this.lastWasWritten = false;
  }

  private write(text: string): void {
    text = this.waiting + text;
    this.waiting = "";
    if (!this.started) {
      const title = this.layout.title.text;
      const headline = this.headline || (title && `# ${title}`);
      text = (headline && `${headline}\n\n`) + text.trimStart();
      this.started = this.spareFull = true;
      this.spare = this.headline = "";
    }
    this.lastWasWritten = true;
    if (text) this.done = !this.output.write(withLinks(text, this.references));
  }
}

function linkedSize(text: string): number {
  const parts = text.split(LINK_START);
  let total = 0;
  for (let i = 1; i < parts.length; i++) total += size(parts[i].split(LINK_END, 1)[0]);
  return total;
}
