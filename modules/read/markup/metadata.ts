import type { Sink } from "../../base/stage";
import type { Reading } from "../reading";
import { TextBuffer } from "../store/text-buffer";
import { TextList } from "../store/text-list";
import { CHARACTER_BYTES, FlatText } from "../text/flat-text";
import { attribute } from "./attributes";
import { exceeds, excerpt } from "./characters";
import { HEADING, PARAGRAPH, VOID } from "./elements";
import { References, REFERENCES_BYTES } from "./references";
import { Tokenizer, TOKENIZER_BYTES, type Tokens } from "./tokenizer";

/**
 * Takes `title`, `description`, `canonical` and `language`, where the page gives them, and then `og` and `twitter`,
 * whose keys come without their prefix.
 */
export type MetadataListener = (name: string, value: string | Record<string, string>) => void;

const MAX_TITLE = 300;
const MAX_VALUE = 500;
const MAX_LANGUAGE = 35;
/** All but the title. */
const VALUES_BYTES = 6144;
export const METADATA_BYTES = TOKENIZER_BYTES + REFERENCES_BYTES + MAX_TITLE * CHARACTER_BYTES + VALUES_BYTES;

const PLAIN_KEYS = Object.freeze(["description", "canonical", "language"]);
const GROUPS = Object.freeze(["og", "twitter"]);
const PROPERTIES =
  "title description type url site_name locale image image:alt image:width image:height video audio card site creator";
/** A value is kept under its key's index. */
const KEYS = Object.freeze([
  ...PLAIN_KEYS,
  ...GROUPS.flatMap((group) => PROPERTIES.split(" ").map((property) => `${group}:${property}`)),
]);

/** `emit` is called at the end of the head if that has a title, or else of the page. */
export function metadataReader(emit: MetadataListener, reading: Reading): Sink {
  return new Tokenizer(new Head(emit, reading), "html", reading.space.take(TOKENIZER_BYTES));
}

class Head implements Tokens {
  done = false;
  private readonly references: References;
  private readonly title: TextBuffer;
  private readonly values: TextList;
  private titleText: FlatText | undefined = undefined;
  private isInDrawing = false;

  constructor(
    private readonly emit: MetadataListener,
    private readonly reading: Reading,
  ) {
    this.references = new References(reading);
    this.title = new TextBuffer(reading.space.take(MAX_TITLE * CHARACTER_BYTES));
    this.values = new TextList(reading.space.take(VALUES_BYTES));
  }

  open(name: string, kind: number, source: string): void {
    const hasTitle = this.title.length > 0;
    if (name === "meta") this.meta(source);
    else if (name === "title" && !hasTitle && !this.isInDrawing && !(kind & VOID)) {
      this.titleText = new FlatText(this.title, MAX_TITLE);
    } else if (name === "svg") this.isInDrawing = !(kind & VOID);
    else if (name === "base") this.references.rebase(source);
    else if (name === "html") this.keep("language", excerpt(attribute(source, "lang"), MAX_LANGUAGE));
    else if (name === "link" && attribute(source, "rel")?.toLowerCase() === "canonical") {
      this.keep("canonical", this.references.absolute(attribute(source, "href")));
    } else if ((name === "body" || kind & (HEADING | PARAGRAPH)) && hasTitle) this.end();
  }

  close(name: string): void {
    this.titleText = undefined;
    if (name === "svg") this.isInDrawing = false;
    else if (name === "head" && this.title.length > 0) this.end();
  }

  text(text: string): void {
    this.titleText?.text(text);
  }

  end(): void {
    const { values } = this;
    this.done = true;
    if (this.title.length > 0) this.emit("title", this.title.text());
    for (const key of PLAIN_KEYS) {
      const at = this.placeOf(key);
      if (at < values.end) this.emit(key, values.textAt(at));
    }
    for (const group of GROUPS) {
      const properties: Record<string, string> = {};
      for (let at = 0; at < values.end; at = values.after(at)) {
        const key = KEYS[values.tagAt(at)];
        if (key.startsWith(`${group}:`)) properties[key.slice(group.length + 1)] = values.textAt(at);
      }
      this.emit(group, properties);
    }
  }

  private meta(source: string): void {
    const content = attribute(source, "content");
    if (!content || this.references.refresh(source)) return;
    const value = excerpt(content, MAX_VALUE);
    // Half a URL is worse than none.
    const isCutUrl = exceeds(content, MAX_VALUE) && !value.includes(" ");
    for (const naming of ["name", "property", "http-equiv"]) {
      const key = attribute(source, naming)?.trim().toLowerCase() ?? "";
      if (key === "content-language") this.keep("language", excerpt(value, MAX_LANGUAGE));
      else if (key === "description" || (key.includes(":") && !isCutUrl)) this.keep(key, value);
    }
  }

  private keep(key: string, value: string | undefined): void {
    if (!value || !KEYS.includes(key) || this.placeOf(key) < this.values.end) return;
    if (!this.values.add(value, KEYS.indexOf(key))) this.reading.hint("The page has more metadata than is kept.");
  }

  /** The end of the list if the key has no value. */
  private placeOf(key: string): number {
    const { values } = this;
    let at = 0;
    while (at < values.end && KEYS[values.tagAt(at)] !== key) at = values.after(at);
    return at;
  }
}
