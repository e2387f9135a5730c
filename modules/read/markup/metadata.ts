import { decodeText } from "../../base/text/decode-text";
import type { Reading } from "../reading";
import { PartReader } from "./reader";

/**
 * Takes `title`, `description`, `canonical` and `language`, where the page gives them, and then `og` and `twitter`,
 * whose keys come without their prefix.
 */
export type MetadataListener = (name: string, value: string | Record<string, string>) => void;

/** As in core/markup/markup-metadata.h. */
const TITLE = 0;

export class MetadataReader extends PartReader {
  private readonly groups: Record<string, Record<string, string>> = { og: {}, twitter: {} };

  constructor(
    reading: Reading,
    private readonly emit: MetadataListener,
  ) {
    super("metadata", reading);
  }

  protected take(part: number, bytes: Uint8Array): boolean {
    const keyLength = part === TITLE ? -1 : bytes.indexOf(" ".charCodeAt(0));
    const key = part === TITLE ? "title" : decodeText(bytes.subarray(0, keyLength));
    const value = decodeText(bytes.subarray(keyLength + 1));
    const colon = key.indexOf(":");
    if (colon < 0) this.emit(key, value);
    else this.groups[key.slice(0, colon)][key.slice(colon + 1)] = value;
    return true;
  }

  protected override finish(): void {
    for (const [name, properties] of Object.entries(this.groups)) this.emit(name, properties);
  }
}
