import { Failure, quote } from "../../base/failure";
import { decodeText } from "../../base/text/decode-text";

// As in core/feed/feed-xml.h.
export const REFUSED = 0;
export const XML_PARTS = 1;

/** `root` is the name of the document's first element, or empty if it has none. */
export function refusal(expected: string, root: Uint8Array): Failure {
  const why = root.length ? `it starts with ${quote(`<${decodeText(root)}>`)}` : "it has no XML element";
  const hint = 'Read it with mode "markdown" or "raw" to see what it is.';
  return new Failure("ExtractionFailed", `The document is not ${expected}: ${why}.`, hint);
}
