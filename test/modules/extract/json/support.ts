import { writeValue } from "../../../../modules/base/json/stream";
import { Budget, PLAIN_MEMORY } from "../../../../modules/base/memory/budget";
import { Pipe } from "../../../../modules/base/stage";
import { encodeUtf8 } from "../../../../modules/base/text/utf8";
import { Compiler } from "../../../../modules/read/jq/filter/compile";
import { JqReader } from "../../../../modules/read/jq/jq";
import { ValuePage } from "../../../../modules/read/pages/value-page";

/**
 * Gives `stage` the text, `size` bytes at a time, with `fuel` for each turn. Returns how many bytes it had been given when
 * it stopped. `onTurn` is told what each turn spent.
 */
export function feed(stage, text, size = 1024, { fuel = 50_000, onTurn = (_spent) => {} } = {}) {
  const bytes = typeof text === "string" ? encodeUtf8(text) : text;
  const input = new Pipe();
  let at = 0;
  for (let need = "input"; need !== "done" && !(need === "input" && input.isEnded);) {
    if (need === "input" && at === bytes.length) input.isEnded = true;
    else if (need === "input") input.bytes = bytes.subarray(at, (at = Math.min(at + size, bytes.length)));
    const turn = { left: fuel };
    need = stage.step(input, new Pipe(), turn);
    onTurn(fuel - turn.left);
  }
  return at;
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

export function compileFilter(text, lease, now = undefined) {
  const compiler = new Compiler(text, lease, now);
  let filter;
  while (!filter) filter = compiler.takeTurn();
  compiler.close();
  return filter;
}

/** The page that a filter gives, with its body as JSON text, and how many bytes were `taken`. Throws its failure. */
export function runFilter(filter, text, options = {}) {
  const { size, heapBytes, cap = 65535, offset = 0, patience = Infinity, now } = options as never;
  const lease = leaseOf(heapBytes);
  const page = new ValuePage({ lease, cap, offset });
  const reader = new JqReader(compileFilter(filter, lease, now), page, { bytes: patience, lineBytes: patience });
  const taken = feed(reader, text, size, options);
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
