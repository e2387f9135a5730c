// `response.json({jq})`: web_fetch's jq on the response to a request of the app's own.
import { Failure, invalidInput } from "../../base/failure";
import { JsonBytes, JsonText } from "../../base/json/values";
import { SHARES } from "../../base/memory/shares";
import type { Ports } from "../../base/ports";
import { Pump } from "../../base/pump";
import type { Fuel, Need, Pipe, Stage } from "../../base/stage";
import type { Call } from "../../call/call";
import type { FetchResponse } from "../../net/fetch/response";
import { tooLarge, toText, toValue } from "../../net/fetch/values";
import { Document, documentBytes } from "../../read/document";
import { chooseExtractor } from "../../read/modes";

const WHAT = "The filter's answer";
/** Set aside for the answer. A longer one takes what else is free. */
const USUAL_ANSWER_BYTES = 4096;
const MOST_ANSWER_BYTES = 1024 * 1024;
/** The longest wait for memory, and the longest work on one block. The request's own timeouts cover the wait for a block. */
const STEP_MS = 60_000;

/** A response's blocks as the source of a pump. */
class BlockSource implements Stage {
  private next: IteratorResult<Uint8Array> | undefined = undefined;
  private isAsking = false;

  constructor(
    private readonly call: Call,
    private readonly blocks: AsyncIterator<Uint8Array>,
    private readonly onError: (error: unknown) => void,
  ) {}

  step(_: Pipe, output: Pipe, fuel: Fuel): Need {
    const { call, next } = this;
    this.next = undefined;
    call.setDeadline(next ? STEP_MS : Infinity, call.elapsedMs);
    if (next?.done) return "done";
    if (!this.isAsking) this.ask(fuel);
    output.bytes = next?.value;
    return next ? "room" : "wait";
  }

  private ask(pump: Fuel): void {
    this.isAsking = true;
    this.blocks.next().then((next) => {
      this.next = next;
      this.isAsking = false;
      pump.wake();
    }, this.onError);
  }
}

/** An app cannot ask for the next page, and has no result to find a hint in. So what is not the whole answer is a failure. */
function valueOf(ports: Ports, page: object): unknown {
  const { body, truncated, hint } = page as { body: unknown; truncated: boolean; hint?: string };
  if (truncated) throw tooLarge(WHAT);
  if (!(body instanceof JsonText || body instanceof JsonBytes)) return body;
  if (hint) throw new Failure("ExtractionFailed", hint, "Check the URL and the request.");
  return (body instanceof JsonText ? toText : toValue)(ports, body.buffer, WHAT);
}

async function read(
  call: Call,
  response: FetchResponse,
  jq: unknown,
  onValue: (value: unknown) => void,
): Promise<void> {
  if (typeof jq !== "string" || !jq) throw invalidInput('"jq" has to be a filter, as a string.');
  const { ports } = response.porthole;
  const { lease } = call;
  const extractor = chooseExtractor({ jq });
  call.setDeadline(STEP_MS);
  await extractor.prepare?.(call, ports);
  // The response's connection keeps its memory until the body has been read, so there may never be more than the least.
  await call.reserve(documentBytes(extractor.leastBytes ?? extractor.workBytes, USUAL_ANSWER_BYTES));
  const cap = Math.min(MOST_ANSWER_BYTES, ports.bodyCeiling(MOST_ANSWER_BYTES));
  const type = response.headers.get("content-type") ?? undefined;
  const { url, headers } = response;
  const source = { path: url.split("?", 1)[0], type, length: headers.head.length };
  const { reader, result, isData } = extractor.start({ lease, cap, offset: 0 }, source);
  const document = new Document(ports, lease, { type, isData, reader });
  let pump: Pump | undefined;
  try {
    await call.wait<void>("the rest of the body", (done, fail) => {
      pump = new Pump(ports, new BlockSource(call, response.body, fail), done, fail);
      for (const stage of document.stages) pump.add(stage);
      pump.wake();
    });
  } finally {
    pump?.close();
  }
  onValue(valueOf(ports, document.describe(result())));
}

/** It is a call of its own, because a short response's has ended by now, and a filter needs a lease and a share of the heap. */
export function filterResponse(response: FetchResponse, jq: unknown): Promise<unknown> {
  return new Promise((resolve, reject) => {
    const { context, parent } = response.sender;
    let value: unknown;
    const run = (call: Call): Promise<void> => read(call, response, jq, (given) => (value = given));
    const share = SHARES.filter;
    const job = {
      name: "fetch",
      context,
      parent,
      isAnnounced: false,
      readsResponse: true,
      share,
      waitMs: STEP_MS,
      run,
    };
    response.porthole.registry.request(job, (failure) => {
      response.close();
      if (failure) reject(failure);
      else resolve(value);
    });
  });
}
