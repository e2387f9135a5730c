// Values to and from JSON text, through the one writer and the one reader.
import { JsonError, JsonReader, MAX_DEPTH, type Token, WINDOW_BYTES } from "../../../base/json/reader";
import { JsonWriter } from "../../../base/json/writer";
import { decodeUtf8, encodeUtf8 } from "../../../base/text/utf8";
import { FilterError, unsupported } from "../errors";
import { ARRAY, BLOB, FALSE, fromSmall, type Heap, HEAP_FULL, NONE, NULL, NUMBER, OBJECT, type Ref } from "./heap";
import { small, STRING, TRUE } from "./heap";
import { digitsOf, hasDigits, parseNumber, spellNumber } from "./numbers";
import { appendBytes, beginString, BYTES_PER_STEP, previousChar } from "./strings";
import { pushMember } from "./values";

const PIECE_BYTES = 256;

/** Where JSON goes, a token at a time. */
export type JsonOutput = Pick<JsonWriter, "isFull" | "open" | "end" | "name" | "string" | "raw">;

export function constantFor(token: Token): Ref {
  return token === "null" ? NULL : token === "true" ? TRUE : token === "false" ? FALSE : NONE;
}

function writeText(heap: Heap, string: Ref, output: JsonOutput, as: "name" | "string"): void {
  const end = heap.endOf(string);
  let at = heap.startOf(string);
  do {
    const cut = end - at > PIECE_BYTES ? previousChar(heap.bytes, at + PIECE_BYTES) : end;
    output[as](decodeUtf8(heap.bytes.subarray(at, cut)) as string, cut < end);
    at = cut;
  } while (at < end && !output.isFull);
}

function writeScalar(heap: Heap, value: Ref, output: JsonOutput, keepsDigits: boolean): void {
  const tag = heap.tagOf(value);
  if (tag === STRING) return writeText(heap, value, output, "string");
  if (tag !== NUMBER) return output.raw(tag === NULL ? "null" : String(tag === TRUE));
  return output.raw(keepsDigits && hasDigits(heap, value) ? digitsOf(heap, value) : spellNumber(heap, value));
}

/** Without `keepsDigits`, numbers are spelled as jq spells them. The stack has each open container and its next field. */
export function writeValue(heap: Heap, value: Ref, output: JsonOutput, keepsDigits: boolean): void {
  const { words, stack: mark } = heap;
  // What has been written cannot be taken back, so the heap must not fill up on the way.
  if (!heap.hasRoom(2 * MAX_DEPTH + 1)) throw HEAP_FULL;
  do {
    const tag = heap.tagOf(value);
    heap.meter.spend(tag === STRING ? 1 + heap.lengthOf(value) / PIECE_BYTES : 1);
    if (tag < ARRAY) writeScalar(heap, value, output, keepsDigits);
    else if (mark - heap.stack === 2 * MAX_DEPTH) throw unsupported(`a value of more than ${MAX_DEPTH} levels`);
    else {
      output.open(tag === ARRAY ? "array" : "object");
      heap.push(value);
      heap.push(small(0));
    }
    while (heap.stack < mark && fromSmall(words[heap.stack]) === heap.lengthOf(words[heap.stack + 1])) {
      heap.stack += 2;
      output.end();
    }
    if (heap.stack === mark) return;
    const container = words[heap.stack + 1];
    if (heap.tagOf(container) === OBJECT)
      writeText(heap, heap.field(container, fromSmall(words[heap.stack]++)), output, "name");
    value = heap.field(container, fromSmall(words[heap.stack]++));
  } while (!output.isFull);
  heap.stack = mark;
}

export function toJsonString(heap: Heap, value: Ref): Ref {
  const string = beginString(heap);
  const writer = new JsonWriter({
    writeText(text) {
      // jq escapes DEL, and JSON need not.
      const bytes = encodeUtf8(text.includes("\x7f") ? text.split("\x7f").join("\\u007f") : text);
      appendBytes(heap, string, bytes, 0, bytes.length);
      return true;
    },
  });
  writeValue(heap, value, writer, false);
  writer.flush();
  return string;
}

function readScalar(heap: Heap, reader: JsonReader, token: Token): Ref {
  if (token === "number") return parseNumber(heap, reader.text());
  if (token !== "string" && token !== "name") return constantFor(token);
  const string = beginString(heap);
  for (; ; reader.next()) {
    const bytes = reader.bytes();
    appendBytes(heap, string, bytes, 0, bytes.length);
    if (!reader.isPartial) return string;
  }
}

/** Under the children of each open container, the stack has its tag, and where the children of the one round it begin. */
function readDocument(heap: Heap, reader: JsonReader): Ref {
  let children = heap.stack;
  for (let token; (token = reader.next()) !== "done";) {
    let value = token === "end" ? NONE : readScalar(heap, reader, token);
    if (token === "array" || token === "object") {
      heap.push(small(children));
      heap.push(small(token === "array" ? ARRAY : OBJECT));
      children = heap.stack;
      continue;
    }
    if (token === "end") {
      value = heap.popRecord(fromSmall(heap.words[children]), children);
      heap.pop();
      children = fromSmall(heap.pop());
    }
    if (token === "name" || !reader.depth || heap.words[children] === small(ARRAY)) heap.push(value);
    else pushMember(heap, children, heap.pop(), value);
  }
  return heap.pop();
}

export function fromJsonString(heap: Heap, string: Ref): Ref {
  heap.meter.spend(heap.lengthOf(string) / BYTES_PER_STEP);
  const window = heap.extend(heap.allocate(BLOB, 0), WINDOW_BYTES);
  const reader = new JsonReader({ window: heap.bytes.subarray(window, window + WINDOW_BYTES) });
  reader.feed(heap.bytes.subarray(heap.startOf(string), heap.endOf(string)));
  reader.finish();
  try {
    return readDocument(heap, reader);
  } catch (error) {
    if (!(error instanceof JsonError)) throw error;
    throw error.isTooDeep
      ? unsupported("JSON text so deep")
      : new FilterError(`fromjson got no JSON: ${error.message}`);
  }
}
