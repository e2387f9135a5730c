import type { Sink } from "../../base/stage";
import { attribute, isHidden } from "../markup/attributes";
import { excerpt } from "../markup/characters";
import { HEADING, SILENT } from "../markup/elements";
import { References, REFERENCES_BYTES } from "../markup/references";
import { TOKENIZER_BYTES } from "../markup/tokenizer";
import { NONE, visit, type Visitor } from "../markup/tree";
import type { Reading } from "../reading";
import { TextBuffer } from "../store/text-buffer";
import { CHARACTER_BYTES, FlatText } from "./flat-text";

export type SummaryPart = "title" | "description" | "headings" | "links" | "images" | "colors" | "text";

export interface SummaryListener {
  /** Takes an item of a list, repeats included, or the next piece of a text. */
  add(part: SummaryPart, text: string): void;
  /** Whether it has room for more of a part, which saves resolving URLs for nothing. */
  wants(part: SummaryPart): boolean;
}

export const MAX_TITLE = 200;
export const MAX_DESCRIPTION = 500;
export const MAX_TEXT = 4000;
const MAX_HEADING = 120;
export const SUMMARY_BYTES = TOKENIZER_BYTES + REFERENCES_BYTES + (MAX_HEADING + MAX_DESCRIPTION) * CHARACTER_BYTES;

/** A hex colour that is not an id in a selector, or a colour function. */
const COLOR = /#(?:[\da-f]{8}|[\da-f]{6}|[\da-f]{3,4})(?![\w-]| ?[{.:])|(?:rgb|hsl)a?\([\d\s.,%/]{5,32}\)/i;

/** Reads what a crawl says of each page. */
export function summaryReader(listener: SummaryListener, reading: Reading): Sink {
  return visit(new Summary(listener, reading), reading.space);
}

class Summary implements Visitor {
  readonly done = false;
  private readonly references: References;
  private readonly body: FlatText;
  private readonly heading: TextBuffer;
  private headingText: FlatText | undefined = undefined;
  private titleText: FlatText | undefined = undefined;
  private hasTitle = false;
  private readonly description: TextBuffer;
  /** Open Graph's description serves only until the page's own comes. */
  private hasOwnDescription = false;
  private hiddenDepth = NONE;
  private isInStyle = false;

  constructor(
    private readonly listener: SummaryListener,
    reading: Reading,
  ) {
    this.references = new References(reading);
    this.body = this.textOf("text", MAX_TEXT);
    this.heading = new TextBuffer(reading.space.take(MAX_HEADING * CHARACTER_BYTES));
    this.description = new TextBuffer(reading.space.take(MAX_DESCRIPTION * CHARACTER_BYTES));
  }

  open(name: string, kind: number, source: string, depth: number): boolean {
    if (name === "svg" || name === "script" || name === "template") return false;
    this.isInStyle = name === "style";
    if (name === "a" || name === "area") this.add("links", this.references.absolute(attribute(source, "href")));
    else if (name === "base") this.references.rebase(source);
    else if (name === "meta") this.meta(source);
    else if (name === "title" && !this.hasTitle) this.titleText = this.textOf("title", MAX_TITLE);
    if (source.includes("style")) this.findColors(attribute(source, "style"));

    if (depth < this.hiddenDepth && (kind & SILENT || isHidden(name, kind, source))) this.hiddenDepth = depth;
    if (this.hiddenDepth < NONE) return true;
    if (name === "img" && this.listener.wants("images")) this.add("images", this.references.ofImage(source));
    if (kind & HEADING && this.listener.wants("headings")) {
      this.heading.length = 0;
      this.headingText = new FlatText(this.heading, MAX_HEADING);
    }
    this.body.open(name, kind, source, depth);
    this.headingText?.open(name, kind, source, depth);
    return true;
  }

  close(name: string, kind: number, depth: number): void {
    this.isInStyle = false;
    this.hasTitle ||= this.titleText?.line.isEmpty === false;
    this.titleText = undefined;
    if (depth === this.hiddenDepth) this.hiddenDepth = NONE;
    else if (depth < this.hiddenDepth) {
      this.body.close(name, kind, depth);
      this.headingText?.close(name, kind, depth);
      if (!(kind & HEADING && this.headingText)) return;
      this.headingText = undefined;
      this.add("headings", this.heading.text());
    }
  }

  text(text: string): void {
    if (this.isInStyle) this.findColors(text);
    else if (this.titleText) this.titleText.text(text);
    else if (this.hiddenDepth === NONE) {
      this.body.text(text);
      this.headingText?.text(text);
    }
  }

  end(): void {
    this.add("description", this.description.text());
  }

  private textOf(part: SummaryPart, limit: number): FlatText {
    return new FlatText({ add: (text) => this.add(part, text) }, limit);
  }

  private add(part: SummaryPart, text: string | undefined): void {
    if (text) this.listener.add(part, text);
  }

  private meta(source: string): void {
    const key = (attribute(source, "name") ?? attribute(source, "property"))?.toLowerCase();
    const content = attribute(source, "content");
    if (!content) return;
    if (key === "description" ? !this.hasOwnDescription : key === "og:description" && this.description.length === 0) {
      this.description.set(excerpt(content, MAX_DESCRIPTION));
      this.hasOwnDescription = key === "description";
    } else if (key === "theme-color") this.findColors(content);
    else if (this.hiddenDepth === NONE) this.add("links", this.references.refresh(source));
  }

  private findColors(css = ""): void {
    for (let match; this.listener.wants("colors") && (match = COLOR.exec(css));) {
      this.add("colors", excerpt(match[0].toLowerCase(), MAX_HEADING));
      css = css.slice(match.index + match[0].length);
    }
  }
}
