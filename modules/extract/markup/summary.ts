import type { Reader } from "../reader";
import { attribute, isHidden } from "./attributes";
import { exceeds, excerpt, Excerpt } from "./characters";
import { BLOCK, HEADING } from "./elements";
import { decodeEntities } from "./entities";
import { References, type Resolve } from "./references";
import { NONE, visit, type Visitor } from "./tree";

export interface PageSummary {
  title: string;
  description: string;
  headings: string[];
  links: string[];
  images: string[];
  colors: string[];
  text: string;
}

export interface SummaryListener {
  /** Every link on the page, repeats and fragments included. */
  link(url: string): void;
  done(summary: PageSummary): void;
}

const MAX_HEADINGS = 16;
const MAX_LINKS = 30;
const MAX_IMAGES = 24;
const MAX_COLORS = 20;
const MAX_TEXT = 4000;
const MAX_TITLE = 200;
const MAX_DESCRIPTION = 500;
const MAX_HEADING = 120;
/** A longer URL is left out of the lists. */
const MAX_URL = 256;

export function pageSummaryReader(listener: SummaryListener, resolve: Resolve): Reader {
  return visit(new Summary(listener, new References(resolve)));
}

class Summary implements Visitor {
  readonly done = false;
  private readonly title = new Excerpt(MAX_TITLE);
  private readonly body = new Excerpt(MAX_TEXT);
  private readonly headings: string[] = [];
  private readonly links: string[] = [];
  private readonly images: string[] = [];
  private readonly colors: string[] = [];
  private description = "";
  private socialDescription = "";
  private heading: Excerpt | undefined;
  private hiddenDepth = NONE;
  private within = "";
  /** A hex colour that is not an id in a selector, or a colour function. */
  private readonly color =
    /#(?:[\da-f]{8}|[\da-f]{6}|[\da-f]{3,4})(?![\w-]| ?[{.:])|(?:rgb|hsl)a?\([\d\s.,%/]{5,32}\)/gi;

  constructor(
    private readonly listener: SummaryListener,
    private readonly references: References,
  ) {}

  open(name: string, kind: number, source: string, depth: number): boolean {
    if (name === "svg" || name === "script" || name === "template") return false;
    this.within = name === "title" && this.title.text ? "" : name;
    if (name === "a" || name === "area") {
      const url = this.references.absolute(attribute(source, "href"));
      if (url) this.listener.link(url);
      addNew(this.links, url, MAX_LINKS);
    } else if (name === "base") this.references.rebase(source);
    else if (name === "meta") this.meta(source);
    if (source.includes("style")) this.findColors(attribute(source, "style"));

    if (depth < this.hiddenDepth && isHidden(name, kind, source)) this.hiddenDepth = depth;
    if (this.hiddenDepth < NONE) return true;
    if (name === "img" && this.images.length < MAX_IMAGES) {
      addNew(this.images, this.references.absolute(References.ofImage(source)), MAX_IMAGES);
    }
    if (kind & HEADING && this.headings.length < MAX_HEADINGS) this.heading = new Excerpt(MAX_HEADING);
    if (kind & BLOCK || name === "br") this.text(" ");
    return true;
  }

  close(_name: string, kind: number, depth: number): void {
    this.within = "";
    if (depth === this.hiddenDepth) this.hiddenDepth = NONE;
    else if (kind & BLOCK) this.text(" ");
    if (kind & HEADING && this.heading) {
      addNew(this.headings, this.heading.text, MAX_HEADINGS);
      this.heading = undefined;
    }
  }

  text(text: string): void {
    if (this.within === "style") this.findColors(text);
    else if (this.within === "title") this.title.add(decodeEntities(text));
    else if (this.hiddenDepth === NONE && (this.heading || !this.body.full)) {
      text = decodeEntities(text);
      this.body.add(text);
      this.heading?.add(text);
    }
  }

  end(): void {
    const { headings, links, images, colors } = this;
    const description = this.description || this.socialDescription;
    this.listener.done({ title: this.title.text, description, headings, links, images, colors, text: this.body.text });
  }

  private meta(source: string): void {
    const key = (attribute(source, "name") ?? attribute(source, "property"))?.toLowerCase();
    const content = attribute(source, "content");
    if (key === "description") this.description ||= excerpt(content, MAX_DESCRIPTION);
    else if (key === "og:description") this.socialDescription ||= excerpt(content, MAX_DESCRIPTION);
    else if (key === "theme-color") this.findColors(content);
  }

  private findColors(css: string | undefined): void {
    if (!css || this.colors.length === MAX_COLORS) return;
    for (let match; (match = this.color.exec(css));) addNew(this.colors, match[0].toLowerCase(), MAX_COLORS);
  }
}

function addNew(list: string[], value: string | undefined, limit: number): void {
  if (value && list.length < limit && !exceeds(value, MAX_URL) && !list.includes(value)) list.push(value);
}
