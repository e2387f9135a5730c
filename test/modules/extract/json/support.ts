import { writeValue } from "../../../../modules/base/json/stream";
import { Budget, PLAIN_MEMORY } from "../../../../modules/base/memory/budget";
import { encodeUtf8 } from "../../../../modules/base/text/utf8";
import { compileFilter, JqReader } from "../../../../modules/read/jq/jq";
import { ValuePage } from "../../../../modules/read/pages/value-page";

/** Gives `sink` the text, `size` bytes at a time. Returns how many it had taken when it stopped. */
export function feed(sink, text, size = 1024) {
  const bytes = typeof text === "string" ? encodeUtf8(text) : text;
  for (let at = 0; at < bytes.length; at += size) {
    if (!sink.write(bytes.subarray(at, at + size))) return Math.min(at + size, bytes.length);
  }
  sink.end();
  return bytes.length;
}

export function collector() {
  const output = {
    text: "",
    writeText(piece) {
      output.text += piece;
      return true;
    },
  };
  return output;
}

/** A lease whose blocks are no larger than `blockBytes`, which is then the size of a filter's heap. */
export function leaseOf(blockBytes = 16 * 1024) {
  const allocate = (bytes) => (bytes <= blockBytes ? new Uint8Array(bytes) : undefined);
  return new Budget({ ...PLAIN_MEMORY, bytes: 2 * blockBytes + 128 * 1024, allocate }).lease();
}

/** The page that a filter gives, with its body as JSON text, and how many bytes were `taken`. Throws its failure. */
export function runFilter(filter, text, options = {}) {
  const { size, heapBytes, cap = 65535, offset = 0, patience = Infinity, check = () => {}, now } = options as never;
  const call = { lease: leaseOf(heapBytes), checkWork: check };
  const page = new ValuePage({ lease: call.lease, cap, offset });
  const reader = new JqReader(compileFilter(filter, call, now), call, page, patience);
  const taken = feed(reader, text, size);
  reader.close();
  const result = page.result();
  const body = collector();
  writeValue(result.body, body);
  return { ...result, body: body.text, taken };
}

/** The answer as JSON text, or the failure's code and message. */
export function jq(filter, text, options = {}) {
  try {
    return runFilter(filter, text, options).body;
  } catch (error) {
    if (!error.code) throw error;
    return `${error.code}: ${error.message}`;
  }
}
