import { JsonBytes } from "../../base/json/values";
import { JsonWriter } from "../../base/json/writer";
import { type Lease, noMemory } from "../../base/memory/budget";
import { ByteBuffer } from "../../base/memory/buffer";
import { decodeUtf8, encodeUtf8 } from "../../base/text/utf8";
import { MAX_DESCRIPTION, MAX_TEXT, MAX_TITLE, type SummaryListener, type SummaryPart } from "../markup/summary";
import { byteLength, clip, countChars } from "../measure";
import { ABSENT, TextList } from "../store/text-list";

/** A part of the answer. Its entries in the store are tagged with its index in PARTS. */
interface Part {
  readonly name: string;
  /** The most items of a list, or characters of a text. */
  readonly limit: number;
  readonly isList?: boolean;
  /** It starts to shrink only when the rest is down to one part in so many, because it says the most for its size. */
  readonly lag?: number;
}

const PARTS: readonly Part[] = Object.freeze(
  [
    { name: "url", limit: Infinity },
    { name: "status", limit: Infinity },
    { name: "error", limit: 200, lag: 8 },
    { name: "title", limit: MAX_TITLE, lag: 8 },
    { name: "description", limit: MAX_DESCRIPTION, lag: 4 },
    { name: "headings", limit: 16, isList: true },
    { name: "links", limit: 30, isList: true },
    { name: "images", limit: 24, isList: true },
    { name: "colors", limit: 20, isList: true },
    { name: "text", limit: MAX_TEXT },
    { name: "images", limit: 40, isList: true },
    { name: "colors", limit: 30, isList: true },
  ].map((part) => Object.freeze(part)),
);
const URL = 0;
const STATUS = 1;
const ERROR = 2;
/** From here up to the assets are the parts of a page that was read. */
const TITLE = 3;
const FIRST_ASSET = 10;
/** In place of STATUS, for a page that was read. */
const READ_STATUS = PARTS.length;

// What the answer has round its entries.
const SITE_FRAME = '{"url":"","page_count":25,"pages":[],"assets":{"images":[],"colors":[]}}'.length;
const PAGE_FRAME = '{"url":""},'.length;
const STATUS_FRAME = ',"status":'.length;
const ERROR_FRAME = ',"error":""'.length;
const SUMMARY_FRAME = ',"title":"","description":"","headings":[],"links":[],"images":[],"colors":[],"text":""'.length;

/** A longer URL is left out of the lists. */
const MAX_ITEM_CHARS = 256;
/** Pieces of a text are joined up to this size, as each entry costs room and time. */
const MAX_JOINED_BYTES = 512;
const SHRINK_FACTOR = 0.85;
const SMALLEST_SCALE = 0.002;
const SPARE_BYTES = 512;

export function siteBytes(cap: number): number {
  return cap + SPARE_BYTES;
}

/** A crawl's answer, as entries on its lease. As pages come, all shrink alike, so that the whole always fits the cap. */
export class Site implements SummaryListener {
  wasCut = false;
  /** Not even the URL of another page fits. */
  isFull = false;
  private readonly entries: TextList;
  private scale = 1;
  /** The length of the answer as JSON, or a few bytes more. */
  private size = 0;
  private readonly urlBytes: number;
  /** Where the last page and the last entry start. */
  private pageStart = 0;
  private lastEntry = 0;
  /** The items or characters in each part of the last page, and in the assets. */
  private readonly counts: number[] = PARTS.map(() => 0);

  /** `url` is the site's. With `room` below `siteBytes`, the answer is shorter. */
  constructor(
    private readonly lease: Lease,
    private readonly cap: number,
    url: string,
    room: number,
  ) {
    this.urlBytes = byteLength(url);
    let length = Math.min(siteBytes(cap), Math.max(room, 4 * SPARE_BYTES));
    let block;
    while (!(block = lease.tryAllocate(length))) if ((length >>= 1) < SPARE_BYTES) throw noMemory("a crawl");
    this.entries = new TextList(block);
  }

  /** Starts a page, whose summary follows. */
  addPage(url: string, status: number): void {
    this.addStart(url, READ_STATUS, String(status));
  }

  addRefusal(url: string, status: number): void {
    this.addStart(url, STATUS, String(status));
  }

  addError(url: string, message: string): void {
    this.addStart(url, ERROR, "");
    this.keep(ERROR, clip(message, PARTS[ERROR].limit));
  }

  /** Takes back the last page. */
  removePage(): void {
    if (!this.isFull) this.entries.end = this.pageStart;
    this.recount();
  }

  wants(name: SummaryPart): boolean {
    const tag = tagOf(name);
    return this.counts[tag] < PARTS[tag].limit;
  }

  add(name: SummaryPart, text: string): void {
    const tag = tagOf(name);
    if (!PARTS[tag].isList) return this.keep(tag, text);
    if (!this.wants(name) || text.length > MAX_ITEM_CHARS) return;
    const bytes = encodeUtf8(text);
    if (this.entries.find(bytes, tag, this.pageStart) === ABSENT) this.keep(tag, text);
    const asset = PARTS.findIndex((part, index) => index >= FIRST_ASSET && part.name === name);
    if (asset >= 0 && this.counts[asset] < PARTS[asset].limit && this.entries.find(bytes, asset) === ABSENT) {
      this.keep(asset, text);
    }
  }

  /** The answer as JSON. If the lease has no room for that beside the entries, they shrink until it has. */
  write(url: string): JsonBytes {
    const json = new ByteBuffer(this.lease);
    while (!this.writeSite(new JsonWriter(json), url)) {
      json.close();
      if (!this.shrink()) throw noMemory("the answer");
    }
    return new JsonBytes(json);
  }

  private addStart(url: string, tag: number, text: string): void {
    const { entries } = this;
    while (!this.isFull) {
      const start = entries.end;
      const isStored = entries.add(url, URL) && entries.add(text, tag);
      if (isStored) {
        this.count(url, URL, start);
        this.count(text, tag, start);
        if (this.fits) return;
      }
      entries.end = start;
      this.recount();
      this.isFull = !this.shrink();
    }
    this.wasCut = true;
  }

  private keep(tag: number, text: string): void {
    const { entries } = this;
    while (!this.isFull) {
      const kept = this.partThatFits(tag, text);
      if (kept === undefined) return;
      const bytes = encodeUtf8(kept);
      const last = this.lastEntry;
      const joins = !PARTS[tag].isList && entries.tagAt(last) === tag && entries.lengthAt(last) < MAX_JOINED_BYTES;
      const at = joins ? last : entries.end;
      if (joins ? entries.extend(last, bytes) : entries.addBytes(bytes, tag)) {
        this.count(kept, tag, at);
        break;
      }
      if (!this.shrink()) return;
    }
    while (!this.fits && this.shrink());
  }

  private get fits(): boolean {
    return SITE_FRAME + this.urlBytes + this.size <= this.cap;
  }

  /** As much of an entry as its part has room for at the present scale. */
  private partThatFits(tag: number, text: string): string | undefined {
    const part = PARTS[tag];
    if (!part || part.limit === Infinity || !text) return text;
    const scale = tag >= FIRST_ASSET ? Math.sqrt(this.scale) : Math.min(1, this.scale * (part.lag ?? 1));
    const room = Math.round(part.limit * scale) - this.counts[tag];
    const kept = room <= 0 ? undefined : part.isList ? text : clip(text, room);
    this.wasCut ||= kept !== text;
    return kept;
  }

  private count(text: string, tag: number, at: number): void {
    const { counts } = this;
    this.lastEntry = at;
    this.size += byteLength(JSON.stringify(text)) - '""'.length;
    if (tag === URL) {
      this.pageStart = at;
      this.size += PAGE_FRAME;
      counts.fill(0, 0, FIRST_ASSET);
    } else if (tag === READ_STATUS) this.size += STATUS_FRAME + SUMMARY_FRAME;
    else if (tag === STATUS) this.size += STATUS_FRAME;
    else if (!text) this.size += ERROR_FRAME;
    else if (PARTS[tag].isList) this.size += counts[tag]++ ? '"",'.length : '""'.length;
    else counts[tag] += countChars(text);
  }

  /** Returns false if nothing is left to cut. */
  private shrink(): boolean {
    if (this.scale === 0) return false;
    this.scale = this.scale < SMALLEST_SCALE ? 0 : this.scale * SHRINK_FACTOR;
    this.recount();
    return true;
  }

  /** Goes through the entries, and cuts them to the present scale. */
  private recount(): void {
    this.size = this.pageStart = this.lastEntry = 0;
    this.counts.fill(0);
    this.entries.shorten((bytes, tag) => {
      const kept = this.partThatFits(tag, decodeUtf8(bytes) as string);
      if (kept === undefined) return ABSENT;
      this.count(kept, tag, this.entries.end);
      return byteLength(kept);
    });
  }

  private writeSite(writer: JsonWriter, url: string): boolean {
    const { entries } = this;
    const starts: number[] = [];
    for (let at = 0; at < entries.end; at = entries.after(at)) if (entries.tagAt(at) === URL) starts.push(at);
    writer.open("object");
    writer.name("url");
    writer.string(url);
    writer.name("page_count");
    writer.scalar(starts.length);
    writer.name("pages");
    writer.open("array");
    starts.forEach((start, index) => this.writePage(writer, start, starts[index + 1] ?? entries.end));
    writer.end();
    writer.name("assets");
    writer.open("object");
    for (let tag = FIRST_ASSET; tag < PARTS.length; tag++) this.writePart(writer, tag, 0, entries.end);
    writer.end();
    writer.end();
    return writer.flush();
  }

  private writePage(writer: JsonWriter, start: number, end: number): void {
    const { entries } = this;
    const second = entries.after(start);
    writer.open("object");
    this.writePart(writer, URL, start, second);
    if (entries.tagAt(second) === ERROR) this.writePart(writer, ERROR, second, end);
    else {
      writer.name("status");
      writer.raw(entries.textAt(second));
    }
    if (entries.tagAt(second) === READ_STATUS) {
      for (let tag = TITLE; tag < FIRST_ASSET; tag++) this.writePart(writer, tag, second, end);
    }
    writer.end();
  }

  private writePart(writer: JsonWriter, tag: number, start: number, end: number): void {
    const { entries } = this;
    const { name, isList } = PARTS[tag];
    writer.name(name);
    if (isList) writer.open("array");
    for (let at = start; at < end; at = entries.after(at)) {
      if (entries.tagAt(at) === tag) writer.string(entries.textAt(at), !isList);
    }
    if (isList) writer.end();
    else writer.string("");
  }
}

function tagOf(name: SummaryPart): number {
  return PARTS.findIndex((part) => part.name === name);
}
