import { decodeText } from "../../base/text/decode-text";
import type { Reading } from "../reading";
import { PartReader } from "./reader";

export class LinksReader extends PartReader {
  /** `emit` returns false when it wants no more. */
  constructor(
    reading: Reading,
    private readonly emit: (url: string) => boolean,
  ) {
    super("links", reading);
  }

  protected take(_part: number, url: Uint8Array): boolean {
    return this.emit(decodeText(url));
  }
}
