import type { Sink } from "../../base/stage";
import { attribute, isHidden } from "../markup/attributes";
import { BLOCK, SILENT } from "../markup/elements";
import { References, REFERENCES_BYTES } from "../markup/references";
import { MarkupScan } from "../markup/scan";
import { TOKENIZER_BYTES } from "../markup/tokenizer";
import { FLATTENED_DEPTH, NONE, visit, type Visitor } from "../markup/tree";
import type { Reading, TextOutput } from "../reading";
import { TextBuffer } from "../store/text-buffer";
import { CHARACTER_BYTES, FlatText } from "./flat-text";
import { type Blocks, Layout, LAYOUT_BYTES, type Style } from "./layout";
import { WORDS } from "./line";
import { PAGE_TEXT_BYTES, PageText } from "./page-text";

const MAX_TITLE = 200;
const TITLE_BYTES = MAX_TITLE * CHARACTER_BYTES;
export const PAGE_BYTES = TOKENIZER_BYTES + REFERENCES_BYTES + LAYOUT_BYTES + PAGE_TEXT_BYTES + TITLE_BYTES;

/** Hidden text is worth a hint from this many characters on, and this many times the visible text. */
const MUCH_HIDDEN = 1000;
const HIDDEN_RATIO = 4;
/** An application's script fills an empty element near the top of the page. */
const MAX_MOUNT_DEPTH = 4;
/** React sends the late parts of a page hidden, under such ids, and a script moves them into view. */
const STREAMED_PART = /^S:[\da-f]{1,8}$/;

const WAS_HIDDEN = "Some of this text is hidden in the page, or is meant for browsers without scripts.";
const MOSTLY_HIDDEN = "Most of the page's text is hidden, and was left out. A selector can read it.";
const BUILT_BY_SCRIPT =
  "The page seems to be built by a script, which was not run. Look for the site's feed or API, or use another source.";

export function markdownReader(output: TextOutput, reading: Reading): Sink {
  return new Page(output, "markdown", reading).reader();
}

export function textReader(output: TextOutput, reading: Reading): Sink {
  return new Page(output, "text", reading).reader();
}

/** Takes the visible part of a page in the place of its layout. */
export interface Content extends Visitor, Blocks {
  /** It has written the answer, so the page's own text is not needed. */
  readonly hasAnswer: boolean;
}

/** Tells what a reader of the page would see from what they would not, and says when that leaves too little. */
export class Page implements Visitor {
  readonly title: TextBuffer;
  readonly whole: PageText;
  private readonly references: References;
  private readonly layoutBuffer: Uint8Array;
  layout!: Layout;
  private content: Content | undefined = undefined;
  /** The content, or else the layout. */
  private visible!: Visitor;
  /** What takes the element that is not visible: the title's text, a layout of hidden text, or nothing. */
  private aside: Visitor | undefined = undefined;
  private asideDepth = NONE;
  /** Rough counts, for a hint. */
  private visibleChars = 0;
  private hiddenChars = 0;
  private hasScript = false;
  private expectsScript = false;
  private isMountOpen = false;

  constructor(
    output: TextOutput,
    private readonly style: Style,
    private readonly reading: Reading,
  ) {
    const { space } = reading;
    this.references = new References(reading);
    this.title = new TextBuffer(space.take(TITLE_BYTES));
    this.whole = new PageText(output, style === "markdown", space.take(PAGE_TEXT_BYTES));
    this.layoutBuffer = space.take(LAYOUT_BYTES);
  }

  get done(): boolean {
    return this.content ? this.content.done : this.whole.isFull;
  }

  /** Lays the visible part out. `content` hears of its elements first, and passes them on to that layout. */
  reader(content?: Content): Sink {
    this.layout = new Layout(content ?? this.whole, this.style, this.references, this.layoutBuffer);
    this.content = content;
    this.visible = content ?? this.layout;
    return visit(this, this.reading.space);
  }

  open(name: string, kind: number, source: string, depth: number): boolean {
    if (kind & SILENT) return this.openSilent(name, depth);
    if (this.asideDepth < NONE) {
      // Flattening could end the hidden element early, but nothing is flattened inside one that is declined.
      if (depth >= FLATTENED_DEPTH) return false;
      if (name === "meta" && this.aside) this.references.refresh(source);
      return !this.aside || (!isHidden(name, kind, source) && this.aside.open(name, kind, source, depth));
    }
    if (isHidden(name, kind, source)) {
      if (!STREAMED_PART.test(attribute(source, "id") ?? "")) return name !== "dialog" && this.openHidden(depth);
      this.reading.hint(WAS_HIDDEN);
    }
    if (name === "meta") this.references.refresh(source);
    else if (name === "base") this.references.rebase(source);
    this.isMountOpen = depth <= MAX_MOUNT_DEPTH && (kind === BLOCK ? source.includes("id=") : name.includes("-"));
    return this.visible.open(name, kind, source, depth);
  }

  close(name: string, kind: number, depth: number): void {
    if (depth < this.asideDepth) {
      this.expectsScript ||= this.isMountOpen;
      this.isMountOpen = false;
      this.visible.close(name, kind, depth);
    } else if (depth > this.asideDepth) this.aside?.close(name, kind, depth);
    else {
      this.aside?.end();
      this.aside = undefined;
      this.asideDepth = NONE;
    }
  }

  text(text: string): void {
    const chars = MarkupScan.trim(text).length;
    if (this.asideDepth < NONE) {
      this.hiddenChars += chars;
      return this.aside?.text(text);
    }
    if (chars) this.isMountOpen = false;
    this.visibleChars += chars;
    this.visible.text(text);
  }

  dropped(name: string): void {
    if (this.asideDepth === NONE && this.style !== "text") this.references.dropped(name);
  }

  end(): void {
    const { whole, reading } = this;
    this.visible.end();
    const isSparse = whole.isSparse && !this.content?.hasAnswer;
    const showsHidden = isSparse && whole.finish();
    if (showsHidden) reading.hint(WAS_HIDDEN);
    else if (this.hiddenChars > MUCH_HIDDEN + HIDDEN_RATIO * this.visibleChars) reading.hint(MOSTLY_HIDDEN);
    if (!isSparse) return;
    if (this.hasScript && (whole.isEmpty || whole.isPlaceholder || this.expectsScript)) reading.hint(BUILT_BY_SCRIPT);
    if (whole.isEmpty && !showsHidden && this.title.length > 0) whole.write(this.title.text(), WORDS);
  }

  private openSilent(name: string, depth: number): boolean {
    this.hasScript ||= name === "script";
    if (name === "noscript") return this.asideDepth < NONE || this.openHidden(depth);
    if (name !== "title" || this.title.length > 0 || this.asideDepth < NONE) return false;
    this.aside = new FlatText(this.title, MAX_TITLE);
    this.asideDepth = depth;
    return true;
  }

  private openHidden(depth: number): boolean {
    this.asideDepth = depth;
    if (this.whole.takesHidden && !this.content?.hasAnswer && this.layout.isIdle) {
      this.aside = new Layout(this.whole.hidden, this.style, this.references, this.layoutBuffer);
    }
    return true;
  }
}
