import { byteLength } from "../measure";
import { JsonParser } from "./parser";
import type { Contents, Kind, Scalar, Visit } from "./visit";
import { writeJson } from "./writer";

/** All that one filter may keep while it waits: for an earlier field, an array's end, or the last key. */
export const MAX_HELD_BYTES = 8192;
export const TOO_MUCH_HELD = `it would have to keep more than ${MAX_HELD_BYTES} bytes in memory`;

/** Text is added in short runs and replayed in short pieces, since each change to a string copies it. */
const RUN_CHARS = 256;
const REPLAY_PIECE = /^[^]{0,256}/u;

export interface Budget {
  left: number;
}

/** Where a step's outputs go. */
export interface Outlet {
  readonly budget: Budget;
  take(kind: Kind, value?: Scalar): Contents | undefined;
  /** jq would stop here, if these outputs turn out to be wanted. */
  fail(reason: string): void;
}

/** Outputs that cannot be passed on yet. They are kept as a record: an open JSON array, or the reason for a failure. */
export class Held implements Outlet {
  private older = "";
  private recent = "";
  private bytes = 0;
  private failed = false;

  constructor(readonly budget: Budget) {}

  take(kind: Kind, value?: Scalar): Contents | undefined {
    return writeJson(this, this.bytes ? "," : "[", kind, value);
  }

  write(text: string): boolean {
    if (this.failed) return false;
    const bytes = byteLength(text);
    if (bytes > this.budget.left) {
      this.fail(TOO_MUCH_HELD);
      return false;
    }
    this.budget.left -= bytes;
    this.bytes += bytes;
    this.recent += text;
    if (this.recent.length > RUN_CHARS) {
      this.older += this.recent;
      this.recent = "";
    }
    return true;
  }

  fail(reason: string): void {
    if (this.failed) return;
    this.budget.left += this.bytes;
    this.bytes = 0;
    this.older = this.recent = "";
    if (reason === TOO_MUCH_HELD) this.recent = reason;
    else this.write(reason);
    this.failed = true;
  }

  get record(): string {
    return this.older + this.recent;
  }
}

export function discard(record: string, budget: Budget): void {
  if (record !== TOO_MUCH_HELD) budget.left += byteLength(record);
}

/** Passes a record's values to `visit`, or its failure to `outlet`. */
export function replay(record: string, outlet: Outlet, visit: Visit): void {
  discard(record, outlet.budget);
  if (record && record[0] !== "[") return outlet.fail(record);
  const parser = new JsonParser(() => ({ child: () => visit }));
  for (let rest = record; rest;) {
    const piece = (REPLAY_PIECE.exec(rest) as RegExpExecArray)[0];
    rest = rest.slice(piece.length);
    parser.push(rest ? piece : `${piece}]`);
  }
}
