import { byteLength, sliceChars } from "../../extract/measure";
import type { PageSummary } from "../../extract/pages";
import { VALUE_OVERHEAD_BYTES } from "./value-page";

export type CrawledPage = { url: string; status?: number; error?: string } & Partial<PageSummary>;

/** The most characters or items of each field, at full size. */
const PAGE_LIMITS = Object.freeze({ headings: 16, links: 30, images: 24, colors: 20, text: 4000 });
/** These say the most for their size, so they start to shrink only when the rest is down to an eighth. */
const LATE_LIMITS = Object.freeze({ title: 200 * 8, description: 500 * 4, error: 200 * 8 });
const ASSET_LIMITS = Object.freeze({ images: 40, colors: 30 });
const SHRINK_FACTOR = 0.85;
const SMALLEST_SCALE = 0.002;

function cut(record: Record<string, unknown>, limits: Readonly<Record<string, number>>, scale: number): boolean {
  let wasCut = false;
  for (const name in limits) {
    const whole = record[name] as string | string[] | undefined;
    if (!whole) continue;
    const limit = Math.round(limits[name] * scale);
    const part = typeof whole === "string" ? sliceChars(whole, 0, limit) : whole.slice(0, limit);
    wasCut ||= part.length < whole.length;
    record[name] = part;
  }
  return wasCut;
}

/** The length of a value as JSON, with `overhead` added for each value, without making the text. */
function weigh(value: unknown, overhead: number): number {
  if (typeof value !== "object" || !value) return byteLength(JSON.stringify(value)) + overhead;
  const names = Object.keys(value);
  let bytes = overhead + 1 + Math.max(names.length, 1);
  for (const name of names) {
    bytes += weigh((value as Record<string, unknown>)[name], overhead) + (Array.isArray(value) ? 0 : name.length + 3);
  }
  return bytes;
}

/** A crawl's answer. As pages come, all shrink alike, so that the whole always fits. */
export class Site {
  readonly body = {
    url: "",
    page_count: 0,
    pages: [] as CrawledPage[],
    assets: { images: [] as string[], colors: [] as string[] },
  };
  wasCut = false;
  private scale = 1;

  /** `cap` bounds the answer as JSON, and `heapBytes` as objects. */
  constructor(
    url: string,
    private readonly cap: number,
    private readonly heapBytes: number,
  ) {
    this.body.url = url;
  }

  /** Returns false, and leaves the page out, when not even its URL fits. */
  add(page: CrawledPage): boolean {
    const { body } = this;
    for (const name of ["images", "colors"] as const) {
      const known = body.assets[name];
      for (const asset of page[name] ?? []) {
        if (known.length < ASSET_LIMITS[name] && !known.includes(asset)) known.push(asset);
      }
    }
    body.page_count = body.pages.push(page);
    while (!this.fitsAtScale()) {
      if (!this.scale) {
        body.page_count = --body.pages.length;
        this.wasCut = true;
        return false;
      }
      this.scale = this.scale < SMALLEST_SCALE ? 0 : this.scale * SHRINK_FACTOR;
    }
    return true;
  }

  private fitsAtScale(): boolean {
    const { body, scale } = this;
    for (const page of body.pages) {
      if (cut(page, PAGE_LIMITS, scale)) this.wasCut = true;
      if (cut(page, LATE_LIMITS, scale)) this.wasCut = true;
    }
    if (cut(body.assets, ASSET_LIMITS, Math.sqrt(scale))) this.wasCut = true;
    return weigh(body, 0) <= this.cap && weigh(body, VALUE_OVERHEAD_BYTES) <= this.heapBytes;
  }
}
