// A tool's input, read straight from its JSON against the schema. Only the schema's own names become properties.
import { Failure, invalidInput, messageOf, quote } from "../base/failure";
import { type JsonError, type JsonReader, readerOver, type Token } from "../base/json/reader";
import { JsonSpan } from "../base/json/span";
import { writeValue } from "../base/json/stream";
import { JsonBytes, JsonText, type Pair } from "../base/json/values";
import { type Lease, noMemory } from "../base/memory/budget";
import { ByteBuffer } from "../base/memory/buffer";
import { HeapGuard } from "../base/memory/heap";
import { URL_GROWTH } from "../base/memory/shares";
import type { HostLimits, Ports } from "../base/ports";
import { type Groups, isWithin, offeredFields, type Schema } from "./schema";

type Limits = Pick<HostLimits, "inputBytes" | "inputValues">;

const MAX_DEPTH = 16;
/** For a list or object that a model wrapped in a string. */
const NESTED: Limits = Object.freeze({ inputBytes: 4096, inputValues: 64 });
/** Above the headers that a request may have, with those that are left out of it. Each pair takes some 100 bytes of heap. */
const MAX_PAIRS = 48;
const OPENING_BRACE = 0x7b;
const CLOSERS = Object.freeze([0x5d, 0x7d]);
const SPACE = 0x20;
const NUMBER = /^-?\d+?(\.\d+?)?$/;

/** An input that is bytes already. They have to stay until `onRead` is called, or the call ends. */
export class InputBytes {
  constructor(
    readonly buffer: ByteBuffer,
    readonly from = 0,
    readonly to = buffer.length,
    readonly onRead?: () => void,
  ) {}
}

export function overLimit(what: string, limit: string): Failure {
  return invalidInput(`${what} is over this device's limit of ${limit}.`, "Send less.");
}

export function notJson(what: string, error: unknown): Failure {
  if (error instanceof Failure) return error;
  return invalidInput(`${what} is not valid JSON: ${messageOf(error)}.`, "Send one JSON object.");
}

/** JSON text, or a value's JSON, on `lease`. */
export function toBytes(given: unknown, lease: Lease, { inputBytes }: Limits, what: string): InputBytes {
  const buffer = new ByteBuffer(lease, inputBytes);
  try {
    if (typeof given === "string" ? buffer.writeText(given) : writeValue(given, buffer)) {
      return new InputBytes(buffer, 0, buffer.length, () => buffer.close());
    }
  } catch (error) {
    throw notJson(what, error);
  }
  throw buffer.length === inputBytes ? overLimit(what, `${inputBytes} bytes`) : noMemory("the input");
}

/** Bad JSON and too much of it are refused before any field is judged. */
function checkSyntax({ buffer, from, to }: InputBytes, { inputValues }: Limits, what: string): void {
  const reader = readerOver(buffer, from, to, MAX_DEPTH);
  let values = 0;
  try {
    for (let token; (token = reader.next()) !== "done";) if (token === "end") values += reader.count || 1;
  } catch (error) {
    throw (error as JsonError).isTooDeep ? overLimit(what, `${MAX_DEPTH} levels of nesting`) : notJson(what, error);
  }
  if (values > inputValues) throw overLimit(what, `${inputValues} values`);
}

function countRange(least: number | undefined, most: number | undefined, unit: string): string {
  if (!least) return most === undefined ? "" : ` of at most ${most} ${unit}`;
  return most === undefined ? ` of at least ${least} ${unit}` : ` of ${least} to ${most} ${unit}`;
}

function expectation(schema: Schema): string {
  const { type, enum: choices, minimum, maximum, exclusiveMinimum, exclusiveMaximum } = schema;
  if (choices) return `one of ${choices.join(", ")}`;
  const kind = `${"aio".includes(type[0]) ? "an" : "a"} ${type}`;
  if (type === "array") return kind + countRange(schema.minItems, schema.maxItems, "items");
  if (type === "string") return kind + countRange(schema.minLength, schema.maxLength, "characters");
  const bound = (words: string, value?: number): string => (value === undefined ? "" : ` ${words} ${value}`);
  const lower = bound("from", minimum) + bound("above", exclusiveMinimum);
  return kind + lower + bound(lower ? "to" : "up to", maximum) + bound("below", exclusiveMaximum);
}

function mismatch(schema: Schema, name: string, given?: string): Failure {
  const subject = name ? quote(name) : "The input";
  const message = `${subject} must be ${expectation(schema)}${given === undefined ? "" : `, not ${quote(given)}`}.`;
  return new Failure(schema.code ?? "InvalidInput", message, "Correct the input and call again.");
}

function notOffered({ properties = {} }: Schema, path: string, key: string, fields: string[]): Failure {
  const name = quote(path + key);
  const message = Object.keys(properties).includes(key)
    ? `The field ${name} needs ${properties[key].needs}, which is not enabled on this device.`
    : `Unknown field ${name}.`;
  return invalidInput(message, `The fields are ${fields.join(", ")}.`);
}

/** Undefined for a string, number or boolean that does not have exactly one meaning under `schema`. */
function coerce(schema: Schema, given: string, token: Token): unknown {
  const { type, enum: choices } = schema;
  if (type === "string" && !choices) return schema.as === "trimmed" ? given.trim() : given;
  const text = given.trim().toLowerCase();
  if (type === "string") {
    return choices?.includes(given) ? given : choices?.find((choice) => String(choice).toLowerCase() === text);
  }
  if (type === "boolean") return text === "true" ? true : text === "false" ? false : undefined;
  if (type === "array" || type === "object" || (token !== "number" && !NUMBER.test(text))) return undefined;
  const number = Number(text);
  return type === "number" || Number.isSafeInteger(number) ? number : undefined;
}

/** Whether an empty value may be meant as one, such as a label that is cleared. Its bounds then judge it. */
function mayMeanEmpty(schema: Schema, token: Token): boolean {
  return token === schema.type && !schema.enum && !schema.required?.length;
}

/** Reads what has one meaning, fills in defaults, and refuses the rest by name. It nests only as the schema does. */
class InputReader {
  private readonly json: JsonReader;
  /** Inside a value that stays JSON, nothing is kept of what is read. */
  private onlyChecks = false;

  constructor(
    private readonly bytes: InputBytes,
    private readonly lease: Lease,
    private readonly ports: Ports,
    private readonly groups?: Groups,
    private readonly omitsEmpty?: boolean,
  ) {
    this.json = readerOver(bytes.buffer, bytes.from, bytes.to);
  }

  read(schema: Schema, name: string, token = this.json.next()): unknown {
    if (schema.as === "bytes" || schema.read) {
      const value = schema.as ? this.readBytes(token) : new HeapGuard(this.ports).build(this.json, token);
      return schema.read ? schema.read(value, name) : value;
    }
    if (schema.as === "json" && token === schema.type && !this.onlyChecks) return this.readJson(schema, name, token);
    if (token === "object" && schema.type === "object") return this.readObject(schema, name && `${name}.`);
    if (token === "array" && schema.type === "array") return this.readArray(schema, name);
    if (token === "object" || token === "array" || token === "null") throw mismatch(schema, name);
    if (token === "string" && (schema.type === "object" || schema.type === "array")) {
      return this.readWrapped(schema, name);
    }
    // No number, boolean or choice is so long that it comes in pieces.
    if (this.json.isPartial && (schema.type !== "string" || schema.enum))
      throw mismatch(schema, name, this.json.text());
    const text = this.text();
    const value = coerce(schema, text, token);
    if (value === undefined || !isWithin(schema, value as string)) throw mismatch(schema, name, text);
    return value;
  }

  /** What the input holds, if it is a string. */
  unwrap(): InputBytes | undefined {
    if (this.json.next() !== "string") return undefined;
    return new InputBytes(this.readBytes("string").buffer);
  }

  private text(): string {
    const { json } = this;
    for (let text = ""; ; json.next()) {
      text += json.text();
      if (this.onlyChecks) json.finishValue("string");
      if (!json.isPartial) return text;
    }
  }

  private readJson(schema: Schema, name: string, token: Token): JsonBytes {
    const from = this.json.tokenAt;
    this.onlyChecks = true;
    this.read(schema, name, token);
    this.onlyChecks = false;
    return this.copyFrom(from);
  }

  /** Undefined for an inner object with nothing but empty fields, where those are omitted. */
  private readObject(schema: Schema, path: string): object | undefined {
    const { properties = {}, additionalProperties, required } = schema;
    const fields = offeredFields(schema, this.groups);
    const result: Record<string, unknown> = Object.create(null);
    const pairs: Pair[] = [];
    let isEmpty = true;
    while (this.json.next() === "name") {
      const key = this.text();
      const isField = fields.includes(key);
      const field = isField ? properties[key] : additionalProperties;
      if (!field) throw notOffered(schema, path, key, fields);
      const token = this.json.next();
      if (token === "null" || (isField && !required?.includes(key) && this.skipEmpty(field, token))) continue;
      const value = this.read(field, path + key, token);
      if (value === undefined) continue;
      isEmpty = false;
      if (schema.as === "pairs") setPair(pairs, key, value as string);
      else if (isField) result[key] = value;
      else if (!this.onlyChecks) new HeapGuard(this.ports).define(result, key, value);
      if (pairs.length > MAX_PAIRS) throw overLimit(quote(path.slice(0, -1)), `${MAX_PAIRS} members`);
    }
    if (isEmpty && path && this.omitsEmpty && !required) return undefined;
    for (const key of fields) {
      if (key in result) continue;
      if (required?.includes(key)) throw invalidInput(`The field "${path}${key}" is required.`);
      if (properties[key].default !== undefined) result[key] = properties[key].default;
    }
    return schema.as === "pairs" ? pairs : result;
  }

  /** Passes over an optional field's `""`, `{}` or `[]`, unless that may be meant: models send them for fields that they do not use. */
  private skipEmpty(field: Schema, token: Token): boolean {
    const { json, bytes } = this;
    const isData = field.as === "bytes" && !field.read;
    if (this.onlyChecks || isData || (!this.omitsEmpty && mayMeanEmpty(field, token))) return false;
    if (token === "string") return !json.isPartial && json.start === json.end;
    if (token !== "object" && token !== "array") return false;
    let at = bytes.from + json.position;
    while (bytes.buffer.at(at) <= SPACE) at++;
    return CLOSERS.includes(bytes.buffer.at(at)) && !!json.next();
  }

  private readArray(schema: Schema, name: string): unknown[] {
    const items: unknown[] = [];
    for (let token; (token = this.json.next()) !== "end";) {
      if (items.length === schema.maxItems) throw mismatch(schema, name);
      const item = this.read(schema.items as Schema, `${name}[${items.length}]`, token);
      items.push(this.onlyChecks || item);
    }
    if (items.length < (schema.minItems ?? 0)) throw mismatch(schema, name);
    return items;
  }

  /** An object or list as JSON in a string, or a list as its items with commas between them. */
  private readWrapped(schema: Schema, name: string): unknown {
    if (this.onlyChecks) throw mismatch(schema, name);
    const text = this.text().trim();
    const isJson = text[0] === "{" || text[0] === "[";
    if (!isJson && !(text && schema.type === "array")) throw mismatch(schema, name, text);
    const given = isJson ? text : text.split(",", NESTED.inputValues).map((item) => item.trim());
    const bytes = toBytes(given, this.lease, NESTED, quote(name));
    checkSyntax(bytes, NESTED, quote(name));
    const value = new InputReader(bytes, this.lease, this.ports, this.groups, this.omitsEmpty).read(schema, name);
    bytes.buffer.close();
    return value;
  }

  private readBytes(token: Token): JsonText | JsonBytes {
    const { json } = this;
    if (token !== "string") {
      const from = json.tokenAt;
      json.finishValue(token);
      return this.copyFrom(from);
    }
    const buffer = new ByteBuffer(this.lease);
    do if (!buffer.writeText(json.text())) throw noMemory("the input");
    while (json.isPartial && json.next());
    return new JsonText(buffer);
  }

  /** The JSON from `from` up to the end of the last token. */
  private copyFrom(from: number): JsonBytes {
    const { bytes, json } = this;
    const buffer = new ByteBuffer(this.lease);
    if (!buffer.append(bytes.buffer, bytes.from + from, bytes.from + json.position)) throw noMemory("the input");
    return new JsonBytes(buffer);
  }
}

/** As in an object, a name that comes again replaces its value. */
function setPair(pairs: Pair[], name: string, value: string): void {
  const at = pairs.findIndex((pair) => pair[0] === name);
  pairs[at < 0 ? pairs.length : at] = [name, value];
}

function opensObject({ buffer, from }: InputBytes): boolean {
  return buffer.at(from) === OPENING_BRACE;
}

/**
 * What has to be known of an input before there is room to read it: how much of it will be text in the script heap, and the
 * numbers that give its deadline. A fault in it is left for `readInput` to explain.
 */
export function previewInput(
  { properties = {} }: Schema,
  { buffer, from, to }: InputBytes,
): { textBytes: number; numbers: object } {
  const numbers: Record<string, unknown> = {};
  const names = Object.keys(properties);
  // What is not known to be something else may be a URL.
  let textBytes = URL_GROWTH * (to - from);
  for (const name of names) numbers[name] = properties[name].default;
  try {
    new JsonSpan(buffer, from, to, "object").forEach((value, name) => {
      if (!names.includes(name)) return;
      const field = properties[name];
      const weight = field.as === "bytes" ? 0 : name === "url" ? URL_GROWTH : 1;
      textBytes -= (URL_GROWTH - weight) * (value.to - value.from);
      if (field.maximum && isWithin(field, Number(value.short()))) numbers[name] = Number(value.short());
    });
  } catch {
    // It counts as far as it was read.
  }
  return { textBytes, numbers };
}

/** Throws `InvalidInput`, or the schema's own code. */
export function readInput(schema: Schema, given: InputBytes, lease: Lease, ports: Ports, groups?: Groups): unknown {
  checkSyntax(given, ports.limits, "The input");
  // Some models encode their arguments twice, and a console line may give them as text besides.
  let bytes = given;
  for (let unwrapped = 0; unwrapped < 2 && !opensObject(bytes); unwrapped++) {
    const inner = new InputReader(bytes, lease, ports).unwrap();
    if (!inner) break;
    if (bytes !== given) bytes.buffer.close();
    bytes = inner;
    checkSyntax(bytes, ports.limits, "The input");
  }
  const input = new InputReader(bytes, lease, ports, groups, schema.omitsEmpty).read(schema, "");
  if (bytes !== given) bytes.buffer.close();
  return input;
}
