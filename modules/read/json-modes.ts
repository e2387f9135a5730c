import { isClockSet } from "../base/clock";
import type { Ports } from "../base/ports";
import type { Call } from "../call/call";
import { compileFilter, type Filter, JQ_BYTES, JqReader } from "./jq/jq";
import { OUTLINE_BYTES, OutlineReader } from "./jq/outline";
import type { Extractor, Source } from "./modes";
import { TextPage } from "./pages/text-page";
import { ValuePage } from "./pages/value-page";

const NAMES_SEVERAL_DOCUMENTS = /ndjson|jsonl|json-lines|stream\+json/i;
/** A first document that is longer than this, and not labelled as one of several, is taken for the only one. */
const MAX_UNLABELLED_LINE_BYTES = 8192;

/** A filter takes what memory there is, and most run in this much. */
const LEAST_JQ_BYTES = 6144;

/** How far to read on after the answer, to see whether another document follows. An endless stream is not waited for. */
function patienceFor({ type = "", path, length }: Source): number {
  if (NAMES_SEVERAL_DOCUMENTS.test(type + path.slice(path.lastIndexOf(".")))) return Infinity;
  return length === undefined && (!type || type.includes("json")) ? 0 : MAX_UNLABELLED_LINE_BYTES;
}

export function jqExtractor(text: string): Extractor {
  let prepared: { readonly call: Call; readonly filter: Filter } | undefined;
  return {
    workBytes: JQ_BYTES,
    leastBytes: LEAST_JQ_BYTES,
    isData: true,
    async prepare(call: Call, ports: Ports) {
      await call.reserve(JQ_BYTES);
      const now = ports.now();
      prepared = { call, filter: compileFilter(text, call, isClockSet(now) ? now / 1000 : undefined) };
      call.lease.rest();
    },
    start(window, source) {
      const { call, filter } = prepared as NonNullable<typeof prepared>;
      const page = new ValuePage(window);
      return { reader: () => new JqReader(filter, call, page, patienceFor(source)), result: () => page.result() };
    },
  };
}

export const OUTLINE_EXTRACTOR: Extractor = Object.freeze({
  workBytes: OUTLINE_BYTES,
  isData: true,
  start(window) {
    const page = new TextPage(window);
    return { reader: ({ space }) => new OutlineReader(space, page), result: () => page.result() };
  },
} satisfies Extractor);
