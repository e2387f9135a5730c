// The script's side of core/crawl/crawl-site.h.
import { native } from "../../base/core/native";
import { JsonBytes } from "../../base/json/values";
import { type Lease, noMemory } from "../../base/memory/budget";
import { ByteBuffer } from "../../base/memory/buffer";
import { encodeUtf8 } from "../../base/text/utf8";
import { SUMMARY_PARTS } from "../markup/summary";

// The members of `SiteTag` after the parts of a summary.
const ERROR = SUMMARY_PARTS;
const READ = SUMMARY_PARTS + 4;
const REFUSED = SUMMARY_PARTS + 5;
const FAILED = SUMMARY_PARTS + 6;

// The first members of `Site`, as 32-bit numbers.
const WAS_CUT = 0;
const IS_FULL = 1;

const SPARE_BYTES = 512;

const siteStart = native<(site: Uint8Array, cap: number, url: Uint8Array) => number>("core_siteStart");
const siteAddPage =
  native<(site: Uint8Array, url: Uint8Array, outcome: number, status: Uint8Array) => number>("core_siteAddPage");
const siteAdd = native<(site: Uint8Array, part: number, text: Uint8Array) => number>("core_siteAdd");
const siteRemovePage = native<(site: Uint8Array) => number>("core_siteRemovePage");
const siteShrink = native<(site: Uint8Array) => number>("core_siteShrink");
const siteJsonWrite = native<(site: Uint8Array, url: Uint8Array, blocks: Uint8Array[]) => number>("core_siteJsonWrite");

export function siteBytes(cap: number): number {
  return cap + SPARE_BYTES;
}

/** A crawl's answer, on its lease. As pages come, all shrink alike, so that the whole always fits the cap. */
export class Site {
  private readonly block: Uint8Array;
  private readonly cells: Int32Array;

  /** `url` is the site's. With `room` below `siteBytes`, the answer is shorter. */
  constructor(
    private readonly lease: Lease,
    cap: number,
    url: string,
    room: number,
  ) {
    let length = Math.min(siteBytes(cap), Math.max(room, 4 * SPARE_BYTES));
    let block;
    while (!(block = lease.tryAllocate(length))) if ((length >>= 1) < SPARE_BYTES) throw noMemory("a crawl");
    this.block = block;
    this.cells = new Int32Array(block.buffer, block.byteOffset, IS_FULL + 1);
    siteStart(block, cap, encodeUtf8(url));
  }

  get wasCut(): boolean {
    return this.cells[WAS_CUT] !== 0;
  }

  /** Not even the URL of another page fits. */
  get isFull(): boolean {
    return this.cells[IS_FULL] !== 0;
  }

  /** Starts a page, whose summary follows. */
  addPage(url: string, status: number): void {
    this.addStart(url, READ, String(status));
  }

  addRefusal(url: string, status: number): void {
    this.addStart(url, REFUSED, String(status));
  }

  addError(url: string, message: string): void {
    this.addStart(url, FAILED, "");
    this.add(ERROR, encodeUtf8(message));
  }

  /** Takes back the last page. */
  removePage(): void {
    siteRemovePage(this.block);
  }

  /** Takes a part of the last page's summary. Returns whether that part can have more. */
  add(part: number, bytes: Uint8Array): boolean {
    return siteAdd(this.block, part, bytes) !== 0;
  }

  /** The answer as JSON. If the lease has no room for that beside the entries, they shrink until it has. */
  write(url: string): JsonBytes {
    const { block } = this;
    const urlBytes = encodeUtf8(url);
    const json = new ByteBuffer(this.lease);
    let length = siteJsonWrite(block, urlBytes, []);
    json.grow(length);
    for (; length > json.length; length = siteJsonWrite(block, urlBytes, [])) {
      if (!siteShrink(block)) throw noMemory("the answer");
    }
    json.truncate(length);
    siteJsonWrite(block, urlBytes, json.pieces());
    return new JsonBytes(json);
  }

  private addStart(url: string, outcome: number, status: string): void {
    siteAddPage(this.block, encodeUtf8(url), outcome, encodeUtf8(status));
  }
}
