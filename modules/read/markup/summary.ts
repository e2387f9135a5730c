import { decodeText } from "../../base/text/decode-text";
import type { Reading } from "../reading";
import { PartReader } from "./reader";

/** In the order of `SummaryPart` in core/text/text-summary.h. */
const PARTS = Object.freeze(["title", "description", "headings", "links", "images", "colors", "text"] as const);
export type SummaryPart = (typeof PARTS)[number];

export interface SummaryListener {
  /** Takes an item of a list, repeats included, or the next piece of a text. */
  add(part: SummaryPart, text: string): void;
  /** Whether it has room for more of a part, which saves resolving URLs for nothing. */
  wants(part: SummaryPart): boolean;
}

// The most characters that the core gives.
export const MAX_TITLE = 200;
export const MAX_DESCRIPTION = 500;
export const MAX_TEXT = 4000;

/** Reads what a crawl says of each page. */
export class SummaryReader extends PartReader {
  /** A better one may follow. */
  private description = "";

  constructor(
    reading: Reading,
    private readonly listener: SummaryListener,
  ) {
    super("summary", reading);
  }

  protected take(part: number, bytes: Uint8Array): boolean {
    const name = PARTS[part];
    if (name === "description") this.description = decodeText(bytes);
    else this.listener.add(name, decodeText(bytes));
    if (!this.listener.wants(name)) this.decline(part);
    return true;
  }

  protected override finish(): void {
    if (this.description) this.listener.add("description", this.description);
  }
}
