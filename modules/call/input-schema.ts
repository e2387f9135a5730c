// The schema of an app's tool: the type that it gives `run`, and the check that every keyword in it is enforced.
import { invalidInput, quote } from "../base/failure";
import { isObject, isWithin, type JsonSchema } from "./schema";

type Flat<T> = { [Key in keyof T]: T[Key] } & {};

/** The fields that `run` always gets: those that are required or have a default. */
type Present<S, Fields> =
  | (S extends { required: readonly (infer Name)[] } ? Name : never)
  | { [Name in keyof Fields]: Fields[Name] extends { default: unknown } ? Name : never }[keyof Fields];

type FieldsOf<S> = S extends { properties: infer Fields }
  ? { -readonly [Name in keyof Fields & Present<S, Fields>]: InputOf<Fields[Name]> } & {
      -readonly [Name in Exclude<keyof Fields, Present<S, Fields>>]?: InputOf<Fields[Name]>;
    }
  : unknown;

type MapOf<S> = S extends { additionalProperties: infer Value extends object }
  ? Record<string, InputOf<Value>>
  : unknown;

/** The type of a value that has passed the schema `S`. */
export type InputOf<S> = S extends { enum: readonly (infer Choice)[] }
  ? Choice
  : S extends { type: "string" }
    ? string
    : S extends { type: "integer" | "number" }
      ? number
      : S extends { type: "boolean" }
        ? boolean
        : S extends { type: "array"; items: infer Item }
          ? InputOf<Item>[]
          : Flat<FieldsOf<S> & MapOf<S>>;

/** An input is read by recursion over its schema, on a chip's small stack. */
const MAX_SCHEMA_DEPTH = 5;

const BOUNDS = "minimum maximum exclusiveMinimum exclusiveMaximum";
const KEYWORDS: Readonly<Record<string, string>> = Object.freeze({
  string: "default enum minLength maxLength",
  integer: `default enum ${BOUNDS}`,
  number: `default enum ${BOUNDS}`,
  boolean: "default",
  array: "items minItems maxItems",
  object: "properties required additionalProperties",
});

const isCount = (value: unknown): boolean => Number.isInteger(value) && (value as number) >= 0;

function hasType(value: unknown, type: string): boolean {
  if (type === "integer") return Number.isSafeInteger(value);
  return type === "number" ? Number.isFinite(value) : typeof value === type;
}

/** What is wrong with one keyword's value, if anything. */
function keywordFault(schema: JsonSchema, keyword: string, value: unknown): string | undefined {
  const { type, properties = {} } = schema;
  const need = (isMet: boolean, what: string): string | undefined => (isMet ? undefined : `must be ${what}`);
  const isListOf = (test: (item: unknown) => boolean): boolean => Array.isArray(value) && value.every(test);
  switch (keyword) {
    case "title":
    case "description":
      return need(typeof value === "string", "a string");
    case "default":
      return need(hasType(value, type) && isWithin(schema, value as string), "a value that the schema allows");
    case "enum":
      return need(isListOf((it) => hasType(it, type)) && !!schema.enum?.length, `a list of ${type}s`);
    case "required":
      return need(
        isListOf((it) => Object.keys(properties).includes(it as string)),
        "a list of names from properties",
      );
    case "items":
    case "properties":
      return need(isObject(value), "an object");
    case "additionalProperties":
      return need(value === false || isObject(value), "false or a schema");
    default:
      return BOUNDS.includes(keyword) ? need(Number.isFinite(value), "a number") : need(isCount(value), "a count");
  }
}

function schemaFault(schema: JsonSchema, depth: number): string | undefined {
  if (!isObject(schema as unknown) || !Object.keys(KEYWORDS).includes(schema.type)) {
    return `needs a type, one of ${Object.keys(KEYWORDS).join(", ")}`;
  }
  const { type, items, properties, additionalProperties } = schema;
  const known = `title description ${KEYWORDS[type]}`.split(" ");
  for (const [keyword, value] of Object.entries(schema)) {
    if (keyword === "type" || value === undefined) continue;
    if (!known.includes(keyword))
      return `has ${quote(keyword)}, which is not enforced. It may have ${known.join(", ")}`;
    const fault = keywordFault(schema, keyword, value);
    if (fault) return `has a bad ${keyword}: it ${fault}`;
  }
  if (depth > MAX_SCHEMA_DEPTH) return `lies over ${MAX_SCHEMA_DEPTH} levels deep`;
  if (type === "array" && !items) return "needs items";
  if (type === "object" && depth > 1 && !properties && !additionalProperties) {
    return "needs properties or additionalProperties, or it could only ever be empty";
  }
  const { minimum, maximum, minLength, maxLength, minItems, maxItems } = schema;
  const least = minimum ?? schema.exclusiveMinimum ?? minLength ?? minItems ?? -Infinity;
  const most = maximum ?? schema.exclusiveMaximum ?? maxLength ?? maxItems ?? Infinity;
  return least > most ? "has a lower bound above its upper one" : undefined;
}

/** Throws `InvalidInput`, naming the place, for a schema that promises the model what would not be held. */
export function checkSchema(tool: string, root: JsonSchema): void {
  for (const waiting = [{ schema: root, path: "input", depth: 1 }]; waiting.length;) {
    const { schema, path, depth } = waiting.pop() as (typeof waiting)[number];
    const fault = depth === 1 && schema?.type !== "object" ? 'needs the type "object"' : schemaFault(schema, depth);
    if (fault) throw invalidInput(`In the tool ${tool}, ${path} ${fault}.`, "Correct the tool's definition.");
    const add = (inner: JsonSchema, step: string): number =>
      waiting.push({ schema: inner, path: path + step, depth: depth + 1 });
    if (schema.items) add(schema.items, "[]");
    if (schema.additionalProperties) add(schema.additionalProperties, ".*");
    for (const [name, field] of Object.entries(schema.properties ?? {})) add(field, `.${name}`);
  }
}
