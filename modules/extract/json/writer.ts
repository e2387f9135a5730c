import { Failure } from "../../capability/failure";
import type { Output } from "../reader";
import { MAX_NAME_BYTES, MAX_NUMBER_CHARS } from "./parser";
import type { Contents, Key, Kind, Scalar, Visit } from "./visit";

/** Whoever gets the answer parses it and writes it out by recursion, on a small stack. */
const MAX_ANSWER_DEPTH = 24;

function tooLong(what: string): Failure {
  return new Failure("ExtractionFailed", `The answer holds ${what}.`, 'Leave that part out, or use mode "raw".');
}

export function keptName(key: Key): string {
  if (key === null) throw tooLong(`a key of more than ${MAX_NAME_BYTES} bytes`);
  return String(key);
}

function scalarText(value: Scalar | undefined): string {
  if (typeof value !== "number") return String(value);
  if (Number.isNaN(value)) throw tooLong(`a number of more than ${MAX_NUMBER_CHARS} characters`);
  // JSON has no infinity; jq gives the largest double.
  if (!Number.isFinite(value)) return String(Math.sign(value) * Number.MAX_VALUE);
  return Object.is(value, -0) ? "-0" : String(value);
}

export interface JsonOutput extends Output {
  /** Told of each value as it begins. */
  count?(kind: Kind, isMember: boolean): void;
  /** Told of each member's name. */
  name?(name: string): void;
}

export function memberPrefix(output: JsonOutput, key: Key): string {
  const name = keptName(key);
  output.name?.(name);
  return `${JSON.stringify(name)}:`;
}

/** Writes one value as compact JSON text, after `prefix`. */
export function writeJson(
  output: JsonOutput,
  prefix: string,
  kind: Kind,
  value?: Scalar,
  depth = 0,
): Contents | undefined {
  output.count?.(kind, prefix.endsWith(":"));
  if (value !== undefined) {
    output.write(prefix + scalarText(value));
    return undefined;
  }
  if (kind !== "string" && depth === MAX_ANSWER_DEPTH) throw tooLong(`more than ${MAX_ANSWER_DEPTH} levels of nesting`);
  const marks = kind === "string" ? '""' : kind === "array" ? "[]" : "{}";
  return output.write(prefix + marks[0]) ? new ContentsWriter(output, marks[1], depth + 1) : undefined;
}

class ContentsWriter implements Contents {
  satisfied = false;
  private comma = "";

  constructor(
    private readonly output: JsonOutput,
    private readonly close: string,
    private readonly depth: number,
  ) {}

  text(piece: string): void {
    this.satisfied = !this.output.write(JSON.stringify(piece).slice(1, -1));
  }

  child(key: Key): Visit {
    const prefix = this.close === "]" ? this.comma : this.comma + memberPrefix(this.output, key);
    this.comma = ",";
    return (kind, value) => writeJson(this.output, prefix, kind, value, this.depth);
  }

  end(): void {
    this.output.write(this.close);
  }
}
