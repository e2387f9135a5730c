// The desktop's side of a console line. `JSON.parse` rounds long numbers, so what is passed on is the text itself.
// lossless-json keeps the digits too, but its objects put names such as "1" first, so it serves only where one is wanted.
import { parse } from "lossless-json";
import { JsonReader } from "../modules/base/json/reader";
import { JsonBytes } from "../modules/base/json/values";
import { JsonWriter } from "../modules/base/json/writer";
import { Budget } from "../modules/base/memory/budget";
import { ByteBuffer } from "../modules/base/memory/buffer";
import { toNumber } from "../modules/base/memory/heap";
import { bytesSource } from "../modules/net/http/source";

/** Far deeper than any input or result that a device takes or gives. */
const MAX_DEPTH = 100_000;

const sources = new WeakMap<object, string>();

function readerOf(bytes: Uint8Array): JsonReader {
  return new JsonReader({ source: bytesSource(bytes).open(), maxDepth: MAX_DEPTH });
}

/** The text of the member at `path` in well-formed JSON, if it has one. */
export function memberText(json: string, ...path: string[]): string | undefined {
  const bytes = Buffer.from(json);
  const reader = readerOf(bytes);
  let token = reader.next();
  for (const wanted of path) {
    if (token !== "object") return undefined;
    for (let name; name !== wanted;) {
      if (name !== undefined) reader.finishValue(token);
      if (reader.next() !== "name") return undefined;
      name = reader.wholeText();
      token = reader.next();
    }
  }
  const from = reader.tokenAt;
  reader.finishValue(token);
  return bytes.toString("utf8", from, reader.position);
}

/** Parses a device's line, and remembers its text and that of its result for `stringify`. */
export function parseLine<Line extends { result?: object }>(line: string): Line {
  const message: Line = JSON.parse(line);
  sources.set(message, line);
  if (typeof message.result === "object" && message.result) {
    sources.set(message.result, memberText(line, "result") as string);
  }
  return message;
}

/** As `JSON.stringify`, but a line or result from `parseLine` keeps its digits and its order. */
export function stringify(value: unknown, indent = 0): string {
  const source = sources.get(value as object);
  if (source === undefined) return JSON.stringify(value, undefined, indent);
  if (!indent) return source;
  const reader = readerOf(Buffer.from(source));
  const lineAt = (depth: number): string => `\n${" ".repeat(indent * depth)}`;
  let text = "";
  let closers = "";
  for (let token, previous = "name"; (token = reader.next()) !== "done"; previous = token) {
    const isFirst = previous === "object" || previous === "array";
    if (token === "end") {
      text += (isFirst ? "" : lineAt(reader.depth)) + closers[0];
      closers = closers.slice(1);
      continue;
    }
    if (previous !== "name") text += (isFirst ? "" : ",") + lineAt(closers.length);
    if (token === "object" || token === "array") {
      text += token === "object" ? "{" : "[";
      closers = (token === "object" ? "}" : "]") + closers;
    } else if (token === "name") text += `${JSON.stringify(reader.wholeText())}: `;
    else text += token === "string" ? JSON.stringify(reader.wholeText()) : reader.wholeText();
  }
  return text;
}

/** As `JSON.parse`, but an integer that a double cannot hold is a string of its digits, as from `registry.call`. */
export function parseExactly(json: string): unknown {
  return parse(json, undefined, { parseNumber: toNumber, onDuplicateKey: ({ newValue }) => newValue });
}

/** Well-formed JSON as a value that `Session.request` sends with its digits as they are. */
export function verbatim(json: string): JsonBytes {
  const buffer = new ByteBuffer(new Budget().lease());
  const reader = readerOf(Buffer.from(json));
  const writer = new JsonWriter(buffer);
  for (let token; (token = reader.next()) !== "done";) writer.copy(reader, token);
  writer.flush();
  return new JsonBytes(buffer);
}

// Control characters but tab and line feed, and the marks that reorder text.
const UNPRINTABLE = /[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;

/** Outside text, made harmless to a terminal. Applied to JSON, it leaves JSON of the same meaning. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);
}
