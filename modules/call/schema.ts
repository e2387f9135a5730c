import type { FailureCode } from "../base/failure";

/** The part of JSON Schema that tools use. */
export interface JsonSchema {
  readonly type: "string" | "integer" | "number" | "boolean" | "array" | "object";
  readonly title?: string;
  readonly description?: string;
  readonly default?: string | number | boolean;
  readonly enum?: readonly (string | number)[];
  readonly minimum?: number;
  readonly maximum?: number;
  readonly exclusiveMinimum?: number;
  readonly exclusiveMaximum?: number;
  /** In Unicode code points. */
  readonly minLength?: number;
  readonly maxLength?: number;
  readonly items?: JsonSchema;
  readonly minItems?: number;
  readonly maxItems?: number;
  readonly properties?: Readonly<Record<string, JsonSchema>>;
  readonly required?: readonly string[];
  readonly additionalProperties?: JsonSchema | false;
}

/** One schema both describes an input to the model and checks it. */
export interface Schema extends JsonSchema {
  readonly items?: Schema;
  readonly properties?: Readonly<Record<string, Schema>>;
  readonly additionalProperties?: Schema | false;
  /** The failure for a bad value, in place of `InvalidInput`. */
  readonly code?: FailureCode;
  /**
   * What the tool gets. `trimmed`: a string without the spaces at its ends, which saves the heap a copy of it.
   * `pairs`: an object as a list of `Pair`s. `bytes`: any value, as `JsonText` or `JsonBytes`.
   * `json`: an object or array that has been checked, as `JsonBytes` that still hold its nulls and loose scalars.
   */
  readonly as?: "trimmed" | "pairs" | "bytes" | "json";
  /** Checks a value in place of the rules here. */
  readonly read?: (value: unknown, name: string) => unknown;
  /** The field is offered and accepted only while this group is registered and enabled. */
  readonly needs?: string;
  /** For a whole input: an optional field that is empty is absent, even where its type has an empty value. */
  readonly omitsEmpty?: boolean;
  /** Keywords that are enforced, but that no sensible input comes near. The model is spared their tokens. */
  readonly unstated?: readonly ("minimum" | "maximum" | "maxItems")[];
}

/** Says whether a group is registered and enabled. */
export interface Groups {
  isEnabled(group: string): boolean;
}

/** The names of an object's fields, without those whose group is missing. */
export function offeredFields({ properties = {} }: Schema, groups?: Groups): string[] {
  return Object.keys(properties).filter((key) => {
    const { needs } = properties[key];
    return !needs || groups?.isEnabled(needs);
  });
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Whether a value of the schema's type is among its choices and within its bounds. */
export function isWithin(schema: JsonSchema, value: string | number | boolean): boolean {
  const { enum: choices, minLength = 0, maxLength = Infinity } = schema;
  if (choices && !choices.includes(value as string)) return false;
  if (typeof value === "number") {
    const {
      minimum = -Infinity,
      maximum = Infinity,
      exclusiveMinimum = -Infinity,
      exclusiveMaximum = Infinity,
    } = schema;
    return value >= minimum && value <= maximum && value > exclusiveMinimum && value < exclusiveMaximum;
  }
  if (typeof value !== "string" || (!minLength && value.length <= maxLength)) return true;
  let length = 0;
  for (const character of value) if (character) length++;
  return length >= minLength && length <= maxLength;
}

/** A fresh copy for the model, without what only the checker needs. */
export function toJsonSchema(schema: Schema, groups?: Groups): JsonSchema {
  const { code, as, read, needs, omitsEmpty, unstated = [], items, properties, additionalProperties, ...rest } = schema;
  const copy: Record<string, unknown> = rest;
  for (const key of unstated) delete copy[key];
  for (const key in copy) if (Array.isArray(copy[key])) copy[key] = copy[key].slice();
  if (items) copy.items = toJsonSchema(items, groups);
  if (properties) {
    const fields = offeredFields(schema, groups);
    copy.properties = Object.fromEntries(fields.map((key) => [key, toJsonSchema(properties[key], groups)]));
  }
  if (schema.type === "object")
    copy.additionalProperties = !!additionalProperties && toJsonSchema(additionalProperties, groups);
  return copy as unknown as JsonSchema;
}
