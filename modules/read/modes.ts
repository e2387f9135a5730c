import { isClockSet } from "../base/clock";
import { invalidInput } from "../base/failure";
import type { Ports } from "../base/ports";
import type { Sink, Stage } from "../base/stage";
import type { Call } from "../call/call";
import { FeedReader } from "./feeds/feed";
import { SitemapReader } from "./feeds/sitemap";
import { Compiler, type Filter } from "./jq/filter/compile";
import { JQ_BYTES, JqReader, type Lookahead } from "./jq/jq";
import { OUTLINE_BYTES, OutlineReader } from "./jq/outline";
import { isLabelledTable, jsonOrTable } from "./jq/table";
import { LinksReader } from "./markup/links";
import { MetadataReader } from "./markup/metadata";
import { type MarkupMode, readerBytes, TextReader } from "./markup/reader";
import { compileSelector } from "./markup/selector";
import { byteLength } from "./measure";
import { findBytes, FoundPage, readWords } from "./pages/found-page";
import { ItemPage } from "./pages/item-page";
import { type PageResult, TextPage, type Window } from "./pages/text-page";
import { ValuePage } from "./pages/value-page";
import type { Reading } from "./reading";

export const MODES = Object.freeze([
  "markdown",
  "text",
  "article",
  "links",
  "metadata",
  "selector",
  "jq",
  "outline",
  "feed",
  "sitemap",
  "raw",
] as const);
export type Mode = (typeof MODES)[number];

const TEXT_MODES: readonly Mode[] = Object.freeze(["markdown", "text", "article", "selector", "outline", "raw"]);

export interface ModeInput {
  readonly mode?: Mode;
  readonly selector?: string;
  readonly jq?: string;
  readonly find?: string;
}

/** A way to read documents. */
export interface Extractor {
  /** The most that its reader takes of a workspace. */
  readonly workBytes: number;
  /** As much as it can make do with, if that is less. */
  readonly leastBytes?: number;
  /** It reads a gzip file too. */
  readonly unpacks?: boolean;
  /** Has to be awaited before `start`. It may refuse the input, so it comes before any request. */
  prepare?(call: Call, ports: Ports): Promise<void>;
  start(window: Window, source: Source): Extraction;
}

/** What is known of a document before it is read. */
export interface Source {
  readonly path: string;
  /** The `Content-Type`. */
  readonly type?: string;
  readonly length?: number;
}

/** One document being read. */
export interface Extraction {
  /** It is expected to be JSON. */
  readonly isData?: boolean;
  readonly reader: (reading: Reading, isHtml: boolean) => Sink | Stage;
  readonly result: () => PageResult;
}

const FEED_ENVELOPE = '{"title":"","items":}';

const NAMES_SEVERAL_DOCUMENTS = /ndjson|jsonl|json-lines|stream\+json/i;
/** A first document that is longer than this, and not labelled as one of several, is taken for the only one. */
const LOOKAHEAD_BYTES = 8192;
/** The same for one that has no line break, and so may be a line of NDJSON. */
const MAX_UNLABELLED_LINE_BYTES = 256 * 1024;

/** A filter takes what memory there is, and most run in this much. */
const LEAST_JQ_BYTES = 6144;

/** An endless stream is not waited for. */
function lookaheadFor({ type = "", path, length }: Source): Lookahead {
  let bytes = length === undefined && (!type || type.includes("json")) ? 0 : LOOKAHEAD_BYTES;
  if (NAMES_SEVERAL_DOCUMENTS.test(type + path.slice(path.lastIndexOf(".")))) bytes = Infinity;
  return { bytes, lineBytes: MAX_UNLABELLED_LINE_BYTES };
}

/** Reads JSON, or a table as JSON. A table may be in any charset, so it is decoded as other text is. */
function ofData(
  page: { result(): PageResult },
  source: Source,
  read: (reading: Reading) => Stage,
  filter?: string,
): Extraction {
  return {
    isData: !isLabelledTable(source),
    reader: (reading) => jsonOrTable(read, reading, source, filter),
    result: () => page.result(),
  };
}

function jqExtractor(text: string): Extractor {
  let filter: Filter | undefined;
  return {
    workBytes: JQ_BYTES,
    leastBytes: LEAST_JQ_BYTES,
    async prepare(call: Call, ports: Ports) {
      await call.reserve(JQ_BYTES);
      const now = ports.now();
      const compiler = new Compiler(text, call.lease, isClockSet(now) ? now / 1000 : undefined);
      try {
        while (!(filter = compiler.takeTurn()))
          await call.wait<void>("the filter", (goOn) => ports.startTimer(0, goOn));
      } finally {
        compiler.close();
      }
      call.lease.rest();
    },
    start(window, source) {
      const page = new ValuePage(window);
      return ofData(page, source, () => new JqReader(filter as Filter, page, lookaheadFor(source)), text);
    },
  };
}

function extractor<Page extends { result(): PageResult }>(
  workBytes: number,
  pageOf: (window: Window) => Page,
  read: (page: Page, reading: Reading, isHtml: boolean) => Sink | Stage,
): Extractor {
  return {
    workBytes,
    start(window) {
      const page = pageOf(window);
      return { reader: (reading, isHtml) => read(page, reading, isHtml), result: () => page.result() };
    },
  };
}

/** The page of a text answer, and what that takes beside its bytes. With `find`, it has only the passages with those words. */
function textPaging({ find }: ModeInput): { readonly bytes: number; readonly pageOf: (window: Window) => TextPage } {
  if (!find) return { bytes: 0, pageOf: (window) => new TextPage(window) };
  const words = readWords(find);
  return { bytes: findBytes(), pageOf: (window) => new FoundPage(window, words) };
}

function ofText(
  input: ModeInput,
  workBytes: number,
  read: (page: TextPage, reading: Reading, isHtml: boolean) => Sink | Stage,
): Extractor {
  const { bytes, pageOf } = textPaging(input);
  return extractor(workBytes + bytes, pageOf, read);
}

function outlineExtractor(input: ModeInput): Extractor {
  const { bytes, pageOf } = textPaging(input);
  return {
    workBytes: OUTLINE_BYTES + bytes,
    start(window, source) {
      const page = pageOf(window);
      return ofData(page, source, ({ space }) => new OutlineReader(space, page));
    },
  };
}

function listPage(window: Window): ItemPage {
  return new ItemPage(window, "[]");
}

function objectPage(window: Window): ItemPage {
  return new ItemPage(window, "{}");
}

/** Text that is not HTML passes through. */
function ofHtml(input: ModeInput, mode: MarkupMode): Extractor {
  return ofText(input, readerBytes(mode), (page, reading, isHtml) =>
    isHtml ? new TextReader(mode, reading, page) : page,
  );
}

function startFeed(window: Window): Extraction {
  const page = listPage(window);
  let title = "";
  page.reserve(FEED_ENVELOPE.length);
  const keepTitle = (given: string): void => {
    if (page.reserve(byteLength(JSON.stringify(given)) - 2)) title = given;
  };
  return {
    reader: (reading) => new FeedReader(reading, { title: keepTitle, item: (item) => page.add(item) }),
    result() {
      const result = page.result();
      return { ...result, body: { title, items: result.body } };
    },
  };
}

/** A `jq` or `selector` without a mode can only mean its own. */
function modeOf(input: ModeInput): Mode {
  const mode = input.mode ?? (input.jq ? "jq" : input.selector ? "selector" : "markdown");
  for (const field of ["jq", "selector"] as const) {
    if (input[field] && mode !== field) throw invalidInput(`"${field}" does not go with mode "${mode}".`);
    if (!input[field] && mode === field) throw invalidInput(`Mode "${mode}" needs "${field}".`);
  }
  if (input.find && !TEXT_MODES.includes(mode)) {
    const hint = input.jq
      ? 'Give only one of them. In jq, use select(tostring | test("word"; "i")).'
      : "Leave mode out, to search the text.";
    throw invalidInput(`"find" does not go with mode "${mode}", whose answer is not text.`, hint);
  }
  return mode;
}

/** Checks the mode and its filter or selector, so that a bad one is refused before the request. */
export function chooseExtractor(input: ModeInput): Extractor {
  const mode = modeOf(input);
  switch (mode) {
    case "markdown":
    case "text":
    case "article":
      return ofHtml(input, mode);
    case "selector": {
      const selector = compileSelector(input.selector as string);
      return ofText(input, readerBytes(mode), (page, reading) => new TextReader(mode, reading, page, selector));
    }
    case "jq":
      return jqExtractor(input.jq as string);
    case "outline":
      return outlineExtractor(input);
    case "links":
      return extractor(
        readerBytes(mode),
        listPage,
        (page, reading) => new LinksReader(reading, (url) => page.add(url)),
      );
    case "metadata":
      return extractor(
        readerBytes(mode),
        objectPage,
        (page, reading) => new MetadataReader(reading, (name, value) => page.add(value, name)),
      );
    case "sitemap":
      return {
        ...extractor(
          readerBytes(mode),
          listPage,
          (page, reading) => new SitemapReader(reading, (entry) => page.add(entry)),
        ),
        unpacks: true,
      };
    case "feed":
      return { workBytes: readerBytes(mode), start: startFeed };
    case "raw":
      return ofText(input, 0, (page) => page);
  }
}
