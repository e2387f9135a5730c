// How much a model may do in a span of time. `modules/limits` does the counting.
import { quote } from "../base/failure";
import { badPolicy, readObject } from "./spec";

export const LIMITS_KEY = "http_limits";
export const MEASURES = Object.freeze(["calls", "writes", "sent_bytes", "received_bytes"] as const);
export type Measure = (typeof MEASURES)[number];

/** What is left out has no limit. `per_seconds` is 3,600 unless given. */
export type LimitsSpec = { readonly [M in Measure | "per_seconds"]?: number };
export type Limits = LimitsSpec & { readonly per_seconds: number };

/** What one call spends through. Both throw `RateLimited` if a limit has no room for `amount`. */
export interface Meter {
  require(measure: Measure, amount: number): void;
  spend(measure: Measure, amount: number): void;
  /** The call has ended. */
  close(): void;
}

export interface Usage {
  /** `device`, or a layer's name. */
  readonly name: string;
  readonly limits: Limits;
  readonly used: LimitsSpec;
  readonly resets_in_ms: number;
}

const FIELDS = Object.freeze([...MEASURES, "per_seconds"]);
const DEFAULT_SECONDS = 3600;
const MAX_SECONDS = 366 * 24 * 3600;
const MAX_AMOUNT = 1e15;
const MAX_CHARS = 200;
const FIELD = /^[\s,;]*([a-z_]+) ?= ?(\d+)(?:([kmg])i?b?)?(?:[\s,;]+|$)/i;
const HINT = 'Write "calls=100 writes=10 sent_bytes=64K received_bytes=10M per_seconds=3600".';

function fieldsIn(text: string): LimitsSpec {
  if (text.length > MAX_CHARS) throw badPolicy(`Limits have at most ${MAX_CHARS} characters.`, HINT);
  const fields: Record<string, number> = {};
  for (let rest = text.trim(); rest;) {
    const [whole = "", given = "", digits, unit] = FIELD.exec(rest) ?? [];
    const name = given.toLowerCase();
    if (!FIELDS.includes(name) || (unit && !name.endsWith("bytes"))) {
      throw badPolicy(`${quote(rest.split(" ", 1)[0])} is not a limit.`, HINT);
    }
    if (name in fields) throw badPolicy(`The limit ${name} is given twice.`, HINT);
    fields[name] = Number(digits) * 1024 ** (unit ? "kmg".indexOf(unit.toLowerCase()) + 1 : 0);
    rest = rest.slice(whole.length);
  }
  return fields;
}

/** Undefined for none. Throws `InvalidPolicy`. */
export function parseLimits(given: unknown): Limits | undefined {
  const spec = (typeof given === "string" ? fieldsIn(given) : readObject(given ?? {}, "limits", FIELDS)) as LimitsSpec;
  const { per_seconds = DEFAULT_SECONDS } = spec;
  if (!Number.isInteger(per_seconds) || per_seconds < 1 || per_seconds > MAX_SECONDS) {
    throw badPolicy(`per_seconds is a whole number from 1 to ${MAX_SECONDS}.`, HINT);
  }
  const limited = MEASURES.filter((measure) => spec[measure] !== undefined);
  for (const measure of limited) {
    const amount = spec[measure] as number;
    if (Number.isInteger(amount) && amount >= 0 && amount <= MAX_AMOUNT) continue;
    throw badPolicy(`${measure} is a whole number from 0 to ${MAX_AMOUNT}.`, HINT);
  }
  if (limited.length) return { ...spec, per_seconds };
  if (spec.per_seconds) throw badPolicy("per_seconds alone limits nothing.", HINT);
  return undefined;
}

/** The stored form. */
export function formatLimits(limits: LimitsSpec = {}): string {
  const given = (FIELDS as Measure[]).filter((name) => limits[name] !== undefined);
  return given.map((name) => `${name}=${limits[name]}`).join(" ");
}
