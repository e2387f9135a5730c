import { Failure, type FailureCode, quote } from "./failure";
import { parseJson } from "./json";

/** The part of JSON Schema that tools use. */
export interface JsonSchema {
  readonly type: "string" | "integer" | "number" | "boolean" | "array" | "object";
  readonly description?: string;
  readonly default?: string | number | boolean;
  readonly enum?: readonly string[];
  readonly minimum?: number;
  readonly maximum?: number;
  readonly items?: JsonSchema;
  readonly maxItems?: number;
  readonly properties?: Readonly<Record<string, JsonSchema>>;
  readonly required?: readonly string[];
  readonly additionalProperties?: JsonSchema | false;
}

/** One schema both describes an input to the model and checks it. */
export interface Schema extends JsonSchema {
  readonly items?: Schema;
  readonly properties?: Readonly<Record<string, Schema>>;
  readonly additionalProperties?: Schema;
  /** The failure for a bad value, in place of `InvalidInput`. */
  readonly code?: FailureCode;
  /** Checks a value in place of the rules here. */
  readonly read?: (value: unknown, name: string) => unknown;
}

/** For a list or object that a model wrapped in a string. */
const NESTED_JSON = Object.freeze({ inputBytes: 4096, inputValues: 64 });
const NUMBER = /^-?\d+?(\.\d+?)?$/;

export function invalidInput(message: string, hint = "Correct the input and call again."): Failure {
  return new Failure("InvalidInput", message, hint);
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** A fresh copy for the model, without what only the checker needs. */
export function toJsonSchema(schema: Schema): JsonSchema {
  const { code, read, items, properties, additionalProperties, ...rest } = schema;
  const copy: Record<string, unknown> = rest;
  for (const key in copy) if (Array.isArray(copy[key])) copy[key] = copy[key].slice();
  if (items) copy.items = toJsonSchema(items);
  if (properties) {
    copy.properties = Object.fromEntries(Object.keys(properties).map((key) => [key, toJsonSchema(properties[key])]));
  }
  if (schema.type === "object")
    copy.additionalProperties = !!additionalProperties && toJsonSchema(additionalProperties);
  return copy as unknown as JsonSchema;
}

function readObject(schema: Schema, value: Record<string, unknown>, path: string): object {
  const { properties = {}, additionalProperties, required } = schema;
  // No prototype, so that a key such as `__proto__` is only a key.
  const result: Record<string, unknown> = Object.create(null);
  for (const key of Object.keys(value)) {
    const field = Object.hasOwn(properties, key) ? properties[key] : additionalProperties;
    if (!field) {
      throw invalidInput(
        `Unknown field ${quote(path + key)}.`,
        `The fields are ${Object.keys(properties).join(", ")}.`,
      );
    }
    if (value[key] !== null && value[key] !== undefined) result[key] = readValue(field, value[key], path + key);
  }
  for (const key in properties) {
    if (key in result) continue;
    if (required?.includes(key)) throw invalidInput(`The field "${path}${key}" is required.`);
    if (properties[key].default !== undefined) result[key] = properties[key].default;
  }
  return result;
}

/** Gives undefined for a value that does not have exactly one meaning under `schema`. */
function coerce(schema: Schema, value: unknown, name: string): unknown {
  const { type, minimum = -Infinity, maximum = Infinity, maxItems = Infinity } = schema;
  if (type === "string" && !schema.enum) return typeof value === "object" ? undefined : String(value);
  const text = typeof value === "string" ? value.trim() : undefined;
  const lower = text?.toLowerCase();
  if (type === "string") return schema.enum?.find((choice) => choice.toLowerCase() === lower);
  if (type === "boolean") {
    return value === true || lower === "true" ? true : value === false || lower === "false" ? false : undefined;
  }
  if (type === "integer" || type === "number") {
    const number = text && NUMBER.test(text) ? Number(text) : value;
    if (typeof number !== "number" || (type === "integer" && !Number.isInteger(number))) return undefined;
    return number >= minimum && number <= maximum ? number : undefined;
  }
  if (text?.[0] === "{" || text?.[0] === "[") value = parseJson(text, NESTED_JSON, quote(name));
  else if (text && type === "array") value = text.split(",", NESTED_JSON.inputValues).map((item) => item.trim());
  if (type === "object") return isObject(value) ? readObject(schema, value, name && `${name}.`) : undefined;
  if (!Array.isArray(value) || value.length > maxItems) return undefined;
  return value.map((item, index) => readValue(schema.items as Schema, item, `${name}[${index}]`));
}

function expectation({ type, enum: choices, minimum, maximum, maxItems }: Schema): string {
  if (choices) return `one of ${choices.join(", ")}`;
  const kind = `${type[0] === "s" || type[0] === "n" || type[0] === "b" ? "a" : "an"} ${type}`;
  if (maxItems) return `${kind} of at most ${maxItems} items`;
  return minimum === undefined ? kind : `${kind} from ${minimum} to ${maximum}`;
}

/** Reads what has one meaning, fills in defaults, and refuses the rest by name. */
export function readValue(schema: Schema, value: unknown, name = ""): unknown {
  if (schema.read) return schema.read(value, name);
  const result = coerce(schema, value, name);
  if (result !== undefined) return result;
  const given = typeof value === "object" ? "" : `, not ${quote(String(value))}`;
  const message = `${name ? quote(name) : "The input"} must be ${expectation(schema)}${given}.`;
  throw new Failure(schema.code ?? "InvalidInput", message, "Correct the input and call again.");
}
