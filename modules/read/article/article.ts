import type { Sink } from "../../base/stage";
import { encodeUtf8 } from "../../base/text/utf8";
import { BLOCK, BOILERPLATE, CELL, HEADING, ROOT } from "../markup/elements";
import { NONE } from "../markup/tree";
import type { Reading, TextOutput } from "../reading";
import { type Content, Page, PAGE_BYTES } from "../text/page";
import { CERTAIN, CONTENT, LIKELY, NEUTRAL, verdictOn } from "./boilerplate";
import { Draft, DRAFT_BYTES } from "./draft";
import { Position, POSITION_BYTES } from "./position";
import { OPENING, Selection } from "./selection";

export const ARTICLE_BYTES = PAGE_BYTES + DRAFT_BYTES + POSITION_BYTES;

/** So much of the start of the page is written, in case it has no article. */
const FALLBACK_BYTES = 3072;
/** On a long page without prose, this much text outside links is what the page has to say. */
const ENOUGH_SCRAPS_BYTES = 1200;
const NO_ARTICLE = 'No article was found. Mode "markdown" gives the whole page.';
const PICTURE_NOTE = /class="[^"]*?(caption|credit)/;

export function articleReader(output: TextOutput, reading: Reading): Sink {
  const page = new Page(output, "lean", reading);
  return page.reader(new Article(page, output, reading));
}

/** Follows the regions of a page: it keeps boilerplate from the selection, and stops reading when the article ends. */
class Article implements Content {
  private readonly draft: Draft;
  private readonly position: Position;
  private readonly selection: Selection;
  private hasEnded = false;
  private fallbackBytes = 0;
  // The depths of the open regions, or NONE.
  private excludedDepth = NONE;
  private doubtfulDepth = NONE;
  private articleDepth = NONE;
  /** A `<main>`, or an element round the `<article>` with the headline, whose end is the end of the answer. */
  private mainDepth = NONE;
  private proseBeforeMain = 0;
  /** The element with the headline has ended, and only doubtful text has come since. */
  private isAfterArticle = false;
  private headlineArticleDepth = NONE;

  constructor(
    private readonly page: Page,
    private readonly output: TextOutput,
    private readonly reading: Reading,
  ) {
    this.draft = new Draft(output, reading.space.take(DRAFT_BYTES), () => this.startOutput());
    this.position = new Position(reading.space);
    this.selection = new Selection(this.draft, this.position);
  }

  get done(): boolean {
    return this.hasEnded || this.draft.isOutputFull;
  }

  get hasAnswer(): boolean {
    return this.draft.accepted > 0;
  }

  private get wantsFallback(): boolean {
    return this.fallbackBytes <= FALLBACK_BYTES && this.draft.released === 0 && !this.selection.hasOpening;
  }

  open(name: string, kind: number, source: string, depth: number): boolean {
    const { layout } = this.page;
    const { selection } = this;
    if (!(kind & BLOCK)) {
      if (kind & BOILERPLATE || (name === "span" && PICTURE_NOTE.test(source))) return false;
      return layout.open(name, kind, source, depth);
    }
    const isJudged = this.excludedDepth === NONE && !(kind & (ROOT | HEADING | CELL)) && !layout.isInCode;
    const verdict = isJudged ? verdictOn(name, kind, source) : NEUTRAL;
    if (selection.hasOpening && verdict >= LIKELY) {
      layout.endBlock(1);
      return false;
    }
    layout.open(name, kind, source, depth);
    if (name === "article" && this.isAfterArticle) this.position.rejoin();
    if (verdict === CERTAIN) this.excludedDepth = depth;
    else if (verdict === CONTENT && selection.prose === 0) selection.overruleDoubt();
    else if (verdict > NEUTRAL && !selection.isInDoubt) {
      this.doubtfulDepth = depth;
      selection.beginDoubt();
    }
    if (name === "main") this.enterMain(depth);
    else if (name === "article" && this.excludedDepth === NONE && this.articleDepth === NONE) this.articleDepth = depth;
    this.position.open(kind);
    return true;
  }

  close(name: string, kind: number, depth: number): void {
    const { selection } = this;
    this.page.layout.close(name, kind, depth);
    if (depth === this.mainDepth) {
      this.mainDepth = NONE;
      if (selection.prose - this.proseBeforeMain >= OPENING) this.finish();
    }
    if (!(kind & BLOCK)) return;
    this.position.close();
    if (depth === this.excludedDepth) this.excludedDepth = NONE;
    if (depth === this.doubtfulDepth) {
      this.doubtfulDepth = NONE;
      selection.endDoubt();
    }
    if (depth === this.articleDepth) {
      this.articleDepth = NONE;
      this.isAfterArticle = depth === this.headlineArticleDepth && selection.hasOpening;
    }
  }

  text(text: string): void {
    if (this.excludedDepth === NONE || this.wantsFallback) this.page.layout.text(text);
  }

  end(): void {
    const { draft, selection } = this;
    this.page.layout.end();
    const isFallbackCut = this.fallbackBytes > FALLBACK_BYTES;
    const hasScraps = selection.prose === 0 && (this.hasAnswer || (isFallbackCut && draft.end > ENOUGH_SCRAPS_BYTES));
    if (hasScraps) selection.accept();
    this.finish();
    if (this.hasAnswer ? selection.hasOpening || selection.struckLinks <= FALLBACK_BYTES : !isFallbackCut) return;
    this.output.writeBytes(encodeUtf8(`\n\n[${NO_ARTICLE}]`));
    this.reading.hint(NO_ARTICLE);
  }

  private enterMain(depth: number): void {
    const { selection } = this;
    this.excludedDepth = NONE;
    if (selection.hasOpening && this.mainDepth < NONE) return;
    if (!selection.hasOpening) selection.overruleDoubt();
    this.mainDepth = depth;
    this.proseBeforeMain = selection.prose;
  }

  wantsLinks(): boolean {
    return this.selection.hasOpening;
  }

  beginBlock(gap: string, kind: number): void {
    if (this.wantsFallback) this.page.whole.beginBlock(gap);
    if (this.excludedDepth === NONE) this.selection.begin(gap, kind);
  }

  write(text: string, role: number): void {
    if (this.wantsFallback) {
      this.fallbackBytes += encodeUtf8(text).length;
      this.page.whole.write(text, role);
    }
    if (this.excludedDepth === NONE) this.selection.write(text, role);
  }

  endBlock(): void {
    if (this.excludedDepth < NONE) return;
    this.isAfterArticle &&= this.selection.isInDoubt;
    const isHeadline = this.selection.end(this.page.layout.headingLevel === 1);
    if (!isHeadline || this.articleDepth === NONE) return;
    this.headlineArticleDepth = this.articleDepth;
    // The rest of the article may be in a wrapper beside its own.
    if (this.mainDepth > this.articleDepth || this.mainDepth < this.articleDepth - 2)
      this.mainDepth = this.articleDepth - 2;
    this.proseBeforeMain = 0;
  }

  private startOutput(): void {
    const { output, page } = this;
    output.restart();
    if (!this.selection.hasHeadline && page.title.length > 0)
      output.writeBytes(encodeUtf8(`# ${page.title.text()}\n\n`));
  }

  private finish(): void {
    this.selection.finish();
    this.hasEnded = true;
  }
}
