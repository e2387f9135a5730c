// What the driver and stand-ins/link.c say to each other: a kind, a length and the content, all little-endian.

export enum ToDriver {
  Waiting,
  Console,
  Packet,
  Join,
  FlashWrite,
  FlashErase,
  Meters,
  Reset,
  Module,
  Function,
  Samples,
  Scan,
}

export enum ToChip {
  Resume,
  Console,
  Packet,
  Joined,
  LinkLost,
  Measure,
  Hang,
  Crash,
  Leak,
  Profile,
  Script,
  BareTls,
  Found,
  ScanDone,
}

/** ESP-IDF's `esp_reset_reason_t`. `Rig` is a fault of the rig's own. */
export enum ResetReason {
  Rig = 0,
  PowerOn = 1,
  Software = 3,
  Panic = 4,
  Watchdog = 6,
}

export const MAX_MESSAGE_BYTES = 2048;
const HEADER_BYTES = 8;

/** In the order of probes/meters.c. */
const METERS = [
  "instructions",
  "longestTurn",
  "microseconds",
  "nativeStackBytes",
  "xsStackSlots",
  "xsChunkBytes",
  "xsSlots",
  "leastFreeBytes",
  "freeBytes",
  "largestFreeBlock",
  "flashReads",
  "flashWrites",
  "flashErases",
] as const;

export type Meters = Record<(typeof METERS)[number], number>;

export function readMeters(content: Buffer) {
  return Object.fromEntries(METERS.map((name, at) => [name, Number(content.readBigUInt64LE(at * 8))])) as Meters;
}

export function words(...values: number[]) {
  return Buffer.from(Uint32Array.from(values).buffer);
}

export function encode(kind: ToChip, content: Uint8Array) {
  return Buffer.concat([words(kind, content.length), content]);
}

export async function* decode(stream: AsyncIterable<Buffer>) {
  let bytes = Buffer.alloc(0);
  for await (const piece of stream) {
    bytes = Buffer.concat([bytes, piece]);
    while (bytes.length >= HEADER_BYTES) {
      const end = HEADER_BYTES + bytes.readUInt32LE(4);
      if (bytes.length < end) break;
      yield { kind: bytes.readUInt32LE(0) as ToDriver, content: bytes.subarray(HEADER_BYTES, end) };
      bytes = bytes.subarray(end);
    }
  }
}
