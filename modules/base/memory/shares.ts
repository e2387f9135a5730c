// The most that work takes of a chip's XS heap, whatever the outside sends.
// test/modules/memory/peak.test.ts holds it to these.
import { deepFreeze } from "../freeze";
import type { Ports } from "../ports";

export interface HeapShare {
  readonly slots: number;
  /** Of chunks: strings, arrays and buffers. */
  readonly bytes: number;
}

/** Text for the heap past this much adds to a share. A `body` does not count, as it is sent just as it lies on the budget. */
export const SHORT_TEXT_BYTES = 512;
/** How many times over such text is in the heap. */
const TEXT_COPIES = 3;
/** Percent-encoding can make a URL this many times as long, so it counts for that. */
export const URL_GROWTH = 3;
/** What the longest input takes. */
export const MOST_SHARE_BYTES = 19_456;

export const SHARES = deepFreeze({
  request: { slots: 950, bytes: 10_240 },
  reader: { slots: 1420, bytes: 12_288 },
  /** For `response.json({jq})`, beside what its request holds. */
  filter: { slots: 800, bytes: 8192 },
  token: { slots: 950, bytes: 14_336 },
  command: { slots: 1000, bytes: 17_408 },
  /** A model's reply is read by the app, after its request has been admitted. Each piece that is kept asks for this. */
  replyPiece: { slots: 150, bytes: 3072 },
} satisfies Record<string, HeapShare>);

/** Calls do not share the stack, since each step starts on an empty one. So it is checked once, when the ports are made. */
export const STACK_SLOTS = deepFreeze({ request: 384, reader: 480 });

export function shareOf(readsDocuments: boolean, textBytes: number): HeapShare {
  const share = readsDocuments ? SHARES.reader : SHARES.request;
  if (textBytes <= SHORT_TEXT_BYTES) return share;
  const bytes = share.bytes + TEXT_COPIES * (textBytes - SHORT_TEXT_BYTES);
  return { slots: share.slots, bytes: Math.min(bytes, MOST_SHARE_BYTES) };
}

export function heapHasRoom({ heapRoom, slotRoom }: Ports, { slots, bytes }: HeapShare): boolean {
  return (slotRoom?.(slots) ?? slots) >= slots && (heapRoom?.(bytes) ?? bytes) >= bytes;
}
