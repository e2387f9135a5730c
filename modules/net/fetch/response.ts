import { type Failure, invalidInput } from "../../base/failure";
import type { Budget } from "../../base/memory/budget";
import type { Ports } from "../../base/ports";
import { ByteBuffer } from "../../base/memory/buffer";
import { startsWithBom } from "../../base/text/utf8";
import type { Call, CallContext } from "../../call/call";
import type { Registry } from "../../call/registry";
import type { ResponseHead } from "../http/response-head";
import { outOfRoom, toText, toValue } from "./values";

const BOM_BYTES = 3;

/** The parts of a `Porthole` that reading a response uses. */
export interface ResponseHost {
  readonly ports: Ports;
  readonly budget: Budget;
  readonly registry: Registry;
}

/** On whose behalf a request is made. */
export interface Sender {
  /** For the audit, events and `approve`. */
  readonly name: string;
  /** The app gets an event when it ends. */
  readonly isAnnounced: boolean;
  readonly context: CallContext;
  /** The tool call that it is a part of, and ends with. */
  readonly parent?: Call;
}

export class ResponseHeaders {
  /** @internal */
  constructor(
    /** @internal */
    readonly head: ResponseHead,
  ) {}

  /** Some headers did not fit, so `get` may miss one. Those that HTTP itself needs are always kept. */
  get truncated(): boolean {
    return this.head.chosenTruncated;
  }

  /** Null if there is none. Repeated ones are joined with commas. */
  get(name: string): string | null {
    const lower = name.toLowerCase();
    return this.head.header(lower) ?? Object.entries(this.head.needed).find((it) => it[0] === lower)?.[1] ?? null;
  }
}

function readAlready(): Failure {
  return invalidInput("The body has been read already.", "Keep what the first reading gave.");
}

function noFilter(): Failure {
  return invalidInput("This build has no jq.", "Include modules/groups/cap_web_fetch.manifest.json in the manifest.");
}

/** A response whose body is still on its way. Read the body once, in one of the three ways, or close it. */
export class FetchResponse {
  /** @internal Set by web_fetch's module as it loads, so that a build without that has no jq. */
  declare static filter?: (response: FetchResponse, jq: unknown) => Promise<unknown>;
  readonly status: number;
  /** The status is from 200 to 299. */
  readonly ok: boolean;
  readonly headers: ResponseHeaders;
  private wasCollected = false;

  /** @internal */
  constructor(
    /** @internal */ readonly porthole: ResponseHost,
    /** @internal */ readonly sender: Sender,
    /** After redirects. */
    readonly url: string,
    head: ResponseHead,
    /** Blocks of up to 1,024 bytes, which are yours to keep. Leaving the loop closes the response. */
    readonly body: AsyncIterableIterator<Uint8Array>,
  ) {
    this.status = head.status;
    this.ok = head.status >= 200 && head.status < 300;
    this.headers = new ResponseHeaders(head);
  }

  /** The body as UTF-8 text. Rejects with `NoSpace` if the script heap cannot take it. */
  text(): Promise<string> {
    return this.collect("The body", (buffer) => toText(this.porthole.ports, buffer, "The body"));
  }

  /**
   * The body's value, likewise. An integer that a double cannot hold is a string of its digits.
   * With `jq`, it is that filter's answer, as `web_fetch` gives it, and the body may have any size.
   */
  json({ jq }: { readonly jq?: string } = {}): Promise<unknown> {
    if (jq === undefined) return this.collect("The body", (buffer) => toValue(this.porthole.ports, buffer, "The body"));
    if (this.wasCollected) return Promise.reject(readAlready());
    this.wasCollected = true;
    if (FetchResponse.filter) return FetchResponse.filter(this, jq);
    this.close();
    return Promise.reject(noFilter());
  }

  /** Drops the rest of the body, and the connection with it. May be repeated. */
  close(): void {
    void this.body.return?.();
  }

  /** @internal Gives what `use` makes of the body, which lies on a lease meanwhile. It is cut at `limit`. */
  async collect<T>(what: string, use: (buffer: ByteBuffer) => T, limit = Infinity): Promise<T> {
    if (this.wasCollected) throw readAlready();
    this.wasCollected = true;
    const lease = this.porthole.budget.lease();
    const buffer = new ByteBuffer(lease, limit);
    let mayHaveBom = true;
    try {
      for await (const block of this.body) {
        if (!buffer.write(block) && buffer.length < limit) throw outOfRoom(lease, what);
        if (buffer.length === limit) break;
        if (!mayHaveBom || buffer.length < BOM_BYTES) continue;
        mayHaveBom = false;
        if (!startsWithBom(buffer.bytes(0, BOM_BYTES))) continue;
        const rest = buffer.bytes(BOM_BYTES).slice();
        buffer.truncate(0);
        buffer.write(rest);
      }
      return use(buffer);
    } finally {
      lease.close();
    }
  }
}
