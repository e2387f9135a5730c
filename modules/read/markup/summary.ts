import { COST, type Fuel } from "../../base/stage";
import { decodeText } from "../../base/text/decode-text";
import { encodeUtf8 } from "../../base/text/utf8";
import type { Reading } from "../reading";
import { PartReader } from "./reader";

// As `SummaryPart` in core/text/text-summary.h numbers them.
const DESCRIPTION = 1;
const LINKS = 3;
export const SUMMARY_PARTS = 7;

/** Fuel for deciding whether to follow a link. */
const LINK_FUEL = 128 * COST.read;

export interface SummaryListener {
  /** Takes an item of a list, repeats included, or the next piece of a text. Returns false if that part is full. */
  add(part: number, bytes: Uint8Array): boolean;
  /** Takes each link, even when the list of them is full. */
  link(url: string): void;
}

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

  protected take(part: number, bytes: Uint8Array, fuel: Fuel): boolean {
    if (part === LINKS) {
      fuel.left -= LINK_FUEL;
      this.listener.link(decodeText(bytes));
    }
    if (part === DESCRIPTION) this.description = decodeText(bytes);
    else if (!this.listener.add(part, bytes)) this.decline(part);
    return true;
  }

  protected override finish(): void {
    if (this.description) this.listener.add(DESCRIPTION, encodeUtf8(this.description));
  }
}
