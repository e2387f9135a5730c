import { countChars } from "../measure";
import type { Reader } from "../reader";
import { attribute } from "./attributes";
import { exceeds, excerpt, Excerpt } from "./characters";
import { HEADING, PARAGRAPH, VOID } from "./elements";
import { decodeEntities } from "./entities";
import { References, type Resolve } from "./references";
import { Tokenizer, type Tokens } from "./tokenizer";

/** A field that the page does not give is left out. Keys of `og` and `twitter` come without their prefix. */
export interface Metadata {
  title?: string;
  description?: string;
  canonical?: string;
  language?: string;
  og: Record<string, string>;
  twitter: Record<string, string>;
}

const MAX_TITLE = 300;
const MAX_VALUE = 500;
const MAX_LANGUAGE = 35;
/** Characters of `og` and `twitter` together. */
const MAX_PROPERTIES = 4096;

/** XS keeps property names in a small table that never shrinks, so a page cannot be allowed to invent them. */
const PROPERTIES =
  " title description type url site_name locale image image:alt image:width image:height video audio card site creator ";

/** `emit` is called once, at the end of the head if that has a title, or else of the page. */
export function metadataReader(emit: (metadata: Metadata) => void, resolve: Resolve): Reader {
  return new Tokenizer(new Head(emit, new References(resolve)));
}

class Head implements Tokens {
  done = false;
  private readonly title = new Excerpt(MAX_TITLE);
  private readonly found: Metadata = { og: {}, twitter: {} };
  private room = MAX_PROPERTIES;
  private inTitle = false;
  private inDrawing = false;

  constructor(
    private readonly emit: (metadata: Metadata) => void,
    private readonly references: References,
  ) {}

  open(name: string, kind: number, source: string): void {
    const { found } = this;
    if (name === "meta") this.meta(source);
    else if (name === "title") this.inTitle = !this.title.text && !this.inDrawing && !(kind & VOID);
    else if (name === "svg") this.inDrawing = !(kind & VOID);
    else if (name === "base") this.references.rebase(source);
    else if (name === "html") found.language ||= excerpt(attribute(source, "lang"), MAX_LANGUAGE);
    else if (name === "link" && attribute(source, "rel")?.toLowerCase() === "canonical") {
      found.canonical ??= this.references.absolute(attribute(source, "href"));
    } else if ((name === "body" || kind & (HEADING | PARAGRAPH)) && this.title.text) this.end();
  }

  close(name: string): void {
    this.inTitle = false;
    if (name === "svg") this.inDrawing = false;
    else if (name === "head" && this.title.text) this.end();
  }

  text(text: string): void {
    if (this.inTitle) this.title.add(decodeEntities(text));
  }

  end(): void {
    const { description, canonical, language, og, twitter } = this.found;
    const title = this.title.text;
    this.done = true;
    this.emit({
      ...(title && { title }),
      ...(description && { description }),
      ...(canonical && { canonical }),
      ...(language && { language }),
      og,
      twitter,
    });
  }

  private meta(source: string): void {
    const content = attribute(source, "content");
    if (!content) return;
    const value = excerpt(content, MAX_VALUE);
    for (const naming of ["name", "property", "http-equiv"]) {
      const key = attribute(source, naming)?.trim().toLowerCase() ?? "";
      if (key === "description") this.found.description ||= value;
      else if (key === "content-language") this.found.language ||= excerpt(value, MAX_LANGUAGE);
      else if (exceeds(content, MAX_VALUE) && !value.includes(" "))
        return; // Half a URL is worse than none.
      else if (key.startsWith("og:")) this.keep(this.found.og, key.slice(3), value);
      else if (key.startsWith("twitter:")) this.keep(this.found.twitter, key.slice(8), value);
    }
  }

  private keep(group: Record<string, string>, key: string, value: string): void {
    if (key.includes(" ") || !PROPERTIES.includes(` ${key} `) || group[key] || countChars(value) > this.room) return;
    this.room -= countChars(value);
    group[key] = value;
  }
}
