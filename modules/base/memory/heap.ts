// The one place that builds strings and objects of any size from outside data, and so the one that asks the script heap.
import { Failure } from "../failure";
import { type JsonReader, readerOver, type Token } from "../json/reader";
import { writeValue } from "../json/stream";
import { JsonBytes, JsonPairs, JsonText } from "../json/values";
import type { Ports } from "../ports";
import { encodeUtf8 } from "../text/utf8";
import type { ByteBuffer } from "./buffer";

/** What a value takes of XS's heap besides its text: its place in an array, and a string's header. */
const VALUE_BYTES = 48;
/** A result may take this many of XS's slots for each value that the host allows in an input. */
const SLOTS_PER_INPUT_VALUE = 5;
/** Leaves lie this deep in a result at most. */
const MAX_LEAF_DEPTH = 3;
/** JSON text is in the heap twice while it grows, and the app has yet to put it in a request. */
const TEXT_SHARE = 1 / 3;
const FAILURE_BYTES = 1024;
/** How many times over a line that may hold a redirect's URL is in the heap, while it is cut up and parsed. */
const LINE_COPIES = 5;
/** With room for what another call, or the app, may do before the line is gone. */
const SHARED_LINE_COPIES = 8;
const JOINED_BYTES = 1024;
const INTEGER = /^-?\d+$/;

type Holder = Record<string, unknown>;

/** The heap has no room for what was being built. */
class NoRoom extends Failure {
  constructor(readonly lacks: "space" | "names") {
    super(
      lacks === "space" ? "Busy" : "InvalidInput",
      lacks === "space"
        ? "The device has too little free memory for the value."
        : "The value has field names that this device has no room for until it restarts.",
      lacks === "space" ? "Ask for less, or try later." : "Send it as a string.",
      lacks === "space",
    );
  }
}

export function toNumber(digits: string): number | string {
  const number = Number(digits);
  if (INTEGER.test(digits) && !Number.isSafeInteger(number)) return digits;
  // JSON has no infinity.
  return Number.isFinite(number) ? number : Math.sign(number) * Number.MAX_VALUE;
}

/** Builds values for as long as the heap, as it is now, has room for them. */
export class HeapGuard {
  readonly ceiling: number;
  private bytes: number;
  private slots: number;

  /** XS keeps every property name for good. Results get half of the room for new ones, so that they starve nothing. */
  constructor(
    private readonly ports: Ports,
    private readonly nameShare = 1,
  ) {
    this.bytes = this.ceiling = ports.bodyCeiling();
    this.slots = Math.min(ports.limits.inputValues * SLOTS_PER_INPUT_VALUE, ports.heap?.spareSlots() ?? Infinity);
  }

  /** The value that begins with `token`. An integer that a double cannot hold is a string of its digits. */
  build(reader: JsonReader, token: Token): unknown {
    const open: unknown[] = [];
    for (let name = ""; ; token = reader.next()) {
      if (token === "name") name = this.text(reader);
      else if (token === "end") {
        const closed = open.pop();
        if (!open.length) return closed;
      } else {
        const value = this.begin(reader, token);
        const parent = open[open.length - 1];
        if (Array.isArray(parent)) parent.push(value);
        else if (parent) this.define(parent, name, value);
        if (token === "object" || token === "array") open.push(value);
        else if (!parent) return value;
      }
    }
  }

  /** Even `__proto__` is only a name here. */
  define(holder: object, name: string, value: unknown): void {
    if (this.ports.heap?.affordsName(name, this.nameShare) === false) throw new NoRoom("names");
    this.spend(0, 1);
    Object.defineProperty(holder, name, { value, enumerable: true, writable: true, configurable: true });
  }

  private begin(reader: JsonReader, token: Token): unknown {
    this.spend(VALUE_BYTES, token === "array" ? 3 : token === "object" ? 2 : 1);
    if (token === "object") return {};
    if (token === "array") return [];
    if (token === "string") return this.text(reader);
    if (token === "number") return toNumber(this.text(reader));
    return token === "null" ? null : token === "true";
  }

  private text(reader: JsonReader): string {
    for (let text = ""; ; reader.next()) {
      // While pieces are joined, the text is in the heap twice.
      this.spend((reader.end - reader.start) * (text || reader.isPartial ? 2 : 1), 0);
      text += reader.text();
      if (!reader.isPartial) return text;
    }
  }

  private spend(bytes: number, slots: number): void {
    this.bytes -= bytes;
    this.slots -= slots;
    if (this.bytes < 0 || this.slots < 0) throw new NoRoom("space");
  }
}

/** How much of a text fits in the heap as one string. */
function fittingLength(ports: Ports, buffer: ByteBuffer): number {
  // XS stores a NUL in two bytes.
  const ceiling = ports.bodyCeiling(2 * buffer.length);
  const half = Math.floor(ceiling / 2);
  const room = buffer.length > half && buffer.pieces().some((piece) => piece.includes(0)) ? half : ceiling;
  return buffer.length <= room ? buffer.length : buffer.characterBoundary(room);
}

/** All of `buffer` as a string, which is in the script heap only once. */
export function join(ports: Ports, buffer: ByteBuffer): string {
  if (ports.heap) return ports.heap.join(buffer.pieces());
  let text = "";
  for (let at = 0, end; at < buffer.length; at = end) {
    end = at + JOINED_BYTES < buffer.length ? buffer.characterBoundary(at + JOINED_BYTES) : buffer.length;
    text += buffer.text(at, end);
  }
  return text;
}

function buildText(ports: Ports, { buffer, offset }: JsonText, result: Holder): string {
  const length = fittingLength(ports, buffer);
  if (length < buffer.length) {
    if (offset === undefined || !length) throw new NoRoom("space");
    buffer.truncate(length);
    Object.assign(result, { truncated: true, next_offset: offset + length });
  }
  return join(ports, buffer);
}

/** An array or object, with as many of its items as fit. */
function buildPage(guard: HeapGuard, reader: JsonReader, page: object, offset: number, result: Holder): object {
  for (let index = offset, token; (token = reader.next()) !== "end"; index++) {
    try {
      if (Array.isArray(page)) page.push(guard.build(reader, token));
      else guard.define(page, guard.build(reader, "string") as string, guard.build(reader, reader.next()));
    } catch (error) {
      if (index === offset || (error as NoRoom).lacks !== "space") throw error;
      Object.assign(result, { truncated: true, next_offset: index });
      break;
    }
  }
  return page;
}

function buildJson(ports: Ports, { buffer, offset }: JsonBytes, result: Holder): unknown {
  const guard = new HeapGuard(ports, 0.5);
  const reader = readerOver(buffer);
  try {
    const token = reader.next();
    if (offset === undefined || (token !== "array" && token !== "object")) return guard.build(reader, token);
    return buildPage(guard, reader, token === "array" ? [] : {}, offset, result);
  } catch (error) {
    if (!(error instanceof NoRoom)) throw error;
    const lacking = error.lacks === "names" ? "more field names" : "it as values";
    result.hint = `The body is JSON text, because the device has no room for ${lacking}.`;
  }
  // JSON has no NUL of its own, so its text takes no more than its bytes.
  if (buffer.length + VALUE_BYTES > guard.ceiling) throw new NoRoom("space");
  return join(ports, buffer);
}

function buildPairs(ports: Ports, { pairs }: JsonPairs, onDropped: () => void): object {
  const built = {};
  for (const [name, value] of pairs) {
    if (ports.heap?.affordsName(name, 0.5) === false) onDropped();
    else Object.defineProperty(built, name, { value, enumerable: true, writable: true, configurable: true });
  }
  return built;
}

/** Replaces the bytes in a result by strings and objects. A page that does not fit is cut, and the result says so. */
export function buildResult(ports: Ports, result: Holder, holder = result, depth = 1): void {
  // Backwards, so that the body, which comes early, gets the room that the rest leaves.
  for (const key of Object.keys(holder).reverse()) {
    const value = holder[key];
    if (typeof value !== "object" || !value) continue;
    if (value instanceof JsonText) holder[key] = buildText(ports, value, result);
    else if (value instanceof JsonBytes) holder[key] = buildJson(ports, value, result);
    else if (value instanceof JsonPairs) {
      holder[key] = buildPairs(ports, value, () => (holder[`${key}_truncated`] = true));
    } else if (depth < MAX_LEAF_DEPTH && Object.getPrototypeOf(value) === Object.prototype) {
      buildResult(ports, result, value as Holder, depth + 1);
    }
  }
}

/** How many of `wanted` bytes of text the heap can work on now. */
export function workableBytes(ports: Ports, wanted: number, isShared: boolean): number {
  const copies = isShared ? SHARED_LINE_COPIES : LINE_COPIES;
  return Math.floor((ports.heapRoom?.(wanted * copies) ?? wanted * copies) / copies);
}

/** Cuts a page between items, to as many values as the app could parse on this heap. */
function limitValues(ports: Ports, result: Holder): void {
  const { body } = result;
  if (!ports.heap || !(body instanceof JsonBytes) || body.offset === undefined) return;
  const reader = readerOver(body.buffer);
  const bracket = reader.next() === "array" ? "]" : "}";
  let left = (ports.limits.inputValues * SLOTS_PER_INPUT_VALUE) / 2;
  for (let items = 0, end = 0; reader.depth > 0;) {
    const token = reader.next();
    if (token !== "end" && --left < 0 && items > 0) {
      body.buffer.truncate(end);
      body.buffer.writeText(bracket);
      return void Object.assign(result, { truncated: true, next_offset: body.offset + items });
    }
    if (reader.depth === 1 && token !== "name" && !reader.isPartial) [items, end] = [items + 1, reader.position];
  }
}

/** A result as JSON text. Undefined if that is over its share of the heap. */
export function buildJsonText(ports: Ports, result: { error?: string }): string | undefined {
  limitValues(ports, result);
  let text = "";
  // A failure is short, and says more than that it did not fit.
  let room = Math.max(ports.bodyCeiling() * TEXT_SHARE, result.error ? FAILURE_BYTES : 0);
  const writeText = (piece: string): boolean => (room -= encodeUtf8(piece).length) >= 0 && !!(text += piece);
  return writeValue(result, { writeText }) ? text : undefined;
}
