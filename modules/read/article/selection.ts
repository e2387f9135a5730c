import { HEADING, PRE, ROW } from "../markup/elements";
import { NONE } from "../markup/tree";
import { Block } from "./block";
import type { Draft } from "./draft";
import type { Position } from "./position";

// Weights are in characters outside links.
/** A block of this weight is prose. So is a run of sentences, or of one element's lines, of the second. */
const PROSE = 70;
const PASSAGE = 180;
/** This much prose is surely an article. */
export const OPENING = 500;
/** For each step of distance, later prose has to weigh this share of the article's first SETTLED characters. */
const SHARE_FOR_A_STEP = 0.1;
const SETTLED = 1000;
/** Prose in a doubtful region has to weigh this share of the article, and an opening; or this, if it is the first. */
const SHARE_FOR_DOUBT = 0.3;
const FIRST_IN_DOUBT = 250;
/** A shorter paragraph with a link is not the end of an article, but "Subscribe here". */
const LINKED_ENDING = 160;
/** A shorter text under a heading that is a link tells of another page. */
const TEASER = 300;

const BLANK_LINE = "\n\n";

/**
 * Decides in one pass which blocks are the article. Prose is accepted once it outweighs its distance from the prose
 * before it. Other blocks wait, and are accepted with the next prose, or at once if they stand beside the last.
 */
export class Selection {
  /** The weight of the accepted prose. */
  prose = 0;
  hasHeadline = false;
  /** The characters of the links that were struck out. */
  struckLinks = 0;
  private block = new Block(0, 0);
  private waitingProse = 0;
  private passage = 0;
  /** Where the headline and the summary under it end. */
  private headlineEnd = 0;
  /** Where an `<h1>` starts that will be the headline if the prose after it outweighs that before. */
  private laterHeadline: number | undefined = undefined;
  /** The doubtful region that is open: where it starts, and the prose that was waiting then. */
  private doubt: { start: number; readonly waitingProse: number } | undefined = undefined;
  /** All the accepted prose is from doubtful regions. */
  private isTentative = false;
  private isInTeaser = false;
  private owesBlankLine = false;

  constructor(
    private readonly draft: Draft,
    private readonly position: Position,
  ) {}

  get hasOpening(): boolean {
    return this.prose >= OPENING;
  }

  get isInDoubt(): boolean {
    return this.doubt !== undefined;
  }

  beginDoubt(): void {
    this.doubt = { start: this.draft.end, waitingProse: this.waitingProse };
  }

  /** Strikes the doubtful region out, unless it has been overruled. */
  endDoubt(): void {
    const { doubt } = this;
    if (!doubt) return;
    this.doubt = undefined;
    this.strikeFrom(doubt.start);
    this.waitingProse = doubt.waitingProse;
  }

  overruleDoubt(): void {
    this.doubt = undefined;
  }

  begin(gap: string, kind: number): void {
    this.block = new Block(kind, this.draft.end);
    this.add(this.owesBlankLine && gap.length < BLANK_LINE.length && !this.position.isInItem ? BLANK_LINE : gap);
    this.owesBlankLine = false;
  }

  write(text: string, role: number): void {
    this.block.add(text, role);
    this.add(text);
  }

  /** Returns true if the block became the headline, or may become it. */
  end(isH1: boolean): boolean {
    const { block, position } = this;
    const isProse = this.isProse(block);
    position.passBlock(block.plain);
    if (block.kind & HEADING) return this.endHeading(block, isH1);
    if (isProse) this.endProse(block);
    else if (block.isMostlyLinks && !(block.kind & ROW)) this.endLinks(block);
    else if (!this.doubt && !this.waitingProse && this.belongsToProse(block)) this.accept();
    return false;
  }

  /** The page has ended. With too little prose to tell an article by, what waits may be what the page is about. */
  finish(): void {
    if (this.prose > 0 && !this.hasOpening) this.accept();
    this.draft.finish();
  }

  /** Takes all that waits. */
  accept(): void {
    const { draft, laterHeadline } = this;
    if (laterHeadline !== undefined && draft.released === 0 && this.waitingProse >= Math.min(this.prose, OPENING)) {
      this.startAt(laterHeadline);
    }
    this.laterHeadline = undefined;
    this.isTentative = this.doubt !== undefined && (this.isTentative || this.prose === 0);
    this.doubt = undefined;
    this.prose += this.waitingProse;
    this.waitingProse = 0;
    draft.acceptAll();
  }

  private add(text: string): void {
    if (this.draft.add(text)) return;
    // So much text without a verdict is what the page has to say, unless it is in doubt and says it in scraps.
    if (this.doubt && !this.waitingProse && this.block.weight < PROSE) this.strikeFrom(this.doubt.start);
    if (this.draft.add(text)) return;
    this.accept();
    this.draft.add(text);
  }

  private isProse(block: Block): boolean {
    const continues = block.isText && (this.position.isInSameElement || block.endsSentence);
    this.passage = continues ? this.passage + block.weight : 0;
    return block.isText && (block.weight >= PROSE || this.passage >= PASSAGE);
  }

  /** Whether a block that is no prose itself is part of the text before it. */
  private belongsToProse(block: Block): boolean {
    const { position } = this;
    if (block.kind & PRE) return true;
    if (block.kind & ROW) return position.isNearProse && !block.isMostlyLinks;
    if (block.linked || block.leadsOn) return false;
    return position.isInItem ? position.isNearProse : position.isBesideProse;
  }

  private endHeading(block: Block, isH1: boolean): boolean {
    const { draft } = this;
    this.isInTeaser = block.isMostlyLinks && this.hasOpening && this.position.distance > 0;
    if (
      isH1 &&
      draft.released === 0 &&
      (this.prose === 0 || this.isTentative || !(this.hasHeadline || this.hasOpening))
    ) {
      this.doubt = undefined;
      this.waitingProse = 0;
      if (draft.accepted === 0) this.startAt(block.start);
      else this.laterHeadline = block.start;
      this.headlineEnd = draft.end;
      return true;
    }
    const isSummary = this.hasHeadline && block.start === this.headlineEnd && block.weight >= PROSE;
    if (isSummary) this.headlineEnd = draft.end;
    return false;
  }

  private endProse(block: Block): void {
    const { weight } = block;
    const isTeaser = this.isInTeaser && weight < TEASER;
    this.isInTeaser = false;
    if (isTeaser) return;
    this.waitingProse += weight;
    if (this.waitingProse < this.weightToAccept(block)) return;
    this.accept();
    this.position.settle();
  }

  private weightToAccept(block: Block): number {
    const { prose } = this;
    if (this.doubt) return prose === 0 ? FIRST_IN_DOUBT : Math.max(OPENING, SHARE_FOR_DOUBT * prose);
    if (this.laterHeadline !== undefined) return Math.min(prose, OPENING);
    const forDistance = Math.min(prose, SETTLED) * Math.min(1, SHARE_FOR_A_STEP * this.position.distance);
    return Math.max(forDistance, block.linked && this.hasOpening ? LINKED_ENDING : 0);
  }

  private endLinks(block: Block): void {
    const { position } = this;
    if (this.hasOpening && position.isBesideProse && position.isInItem) {
      if (!this.doubt) this.accept();
      return;
    }
    this.struckLinks += block.linked;
    // Away from the prose, links show that the short blocks before them were a menu too.
    const endsMenu = position.container === NONE && !this.waitingProse;
    this.strikeFrom(endsMenu ? Math.max(this.draft.accepted, this.headlineEnd) : block.start);
  }

  private startAt(headline: number): void {
    this.draft.strikeBefore(headline);
    this.headlineEnd = Math.max(0, this.headlineEnd - headline);
    this.position.forget();
    this.prose = 0;
    this.hasHeadline = true;
    this.isTentative = false;
  }

  private strikeFrom(position: number): void {
    const { draft, doubt } = this;
    if (this.laterHeadline !== undefined && position <= this.laterHeadline) this.laterHeadline = undefined;
    this.owesBlankLine ||= position < draft.end;
    draft.strikeFrom(position);
    if (doubt) doubt.start = Math.min(doubt.start, draft.end);
  }
}
