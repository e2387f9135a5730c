// The budget on a device: how large it is, and where its blocks come from.
import Modules from "modules";
import type { HostMemory } from "porthole/base/ports";
import { TLS_HANDSHAKE_BYTES, TLS_OPEN_BYTES } from "./tls/connection";

/** The inflate port's window and code tables, with the allocator's headers. */
const INFLATE_BYTES = 35840;
/** System heap that no block is taken from, whatever the budget says: 16 KB to stay free, and packets on their way. */
const FLOOR_BYTES = 18432;
/** A page can be cut short, but a gzip window cannot. So that may go this low. */
const GZIP_FLOOR_BYTES = 12288;
/** What is left out of the budget: that floor, and what lwIP, the file system and a console take later. */
const SYSTEM_BYTES = FLOOR_BYTES + 16384;
/** What Wi-Fi takes when it starts. */
const WIFI_BYTES = 40960;
/** A default budget has to hold one https call: its handshake and its exchange. */
const LEAST_DEFAULT_BYTES = 55296;
const LEAST_BYTES = 16384;
/** About what a chip without PSRAM has, so that the desktop simulator behaves as one. */
const DESKTOP_BYTES = 114688;
const MOST_PSRAM_BYTES = 1048576;

/** What the system's own RAM can spare. Undefined on the desktop. */
function spareInternalBytes(): number | undefined {
  const free: number | undefined = native("xs_porthole_internal_bytes").call(undefined);
  const isWifiDue = native("xs_porthole_wifi_is_due").call(undefined);
  return free === undefined ? undefined : Math.max(0, free - SYSTEM_BYTES - (isWifiDue ? WIFI_BYTES : 0));
}

/** A manifest in `desktop/` gives a chosen chip's. */
function desktopBytes(): number {
  const config = Modules.has("mc/config") ? (Modules.importNow("mc/config") as Record<string, unknown>) : {};
  return Number(config.portholeMemoryBytes ?? DESKTOP_BYTES);
}

/** Mbed TLS works in internal RAM, even where the budget lies in PSRAM. */
export function tlsConnectionsThatFit(): number {
  return Math.max(1, Math.floor((spareInternalBytes() ?? desktopBytes()) / TLS_HANDSHAKE_BYTES));
}

function budgetBytes(asked?: number): number {
  if (asked !== undefined && !(Number.isInteger(asked) && asked >= LEAST_BYTES)) {
    throw new RangeError(`memoryBytes is ${asked}. It has to be a whole number, and at least ${LEAST_BYTES}.`);
  }
  const internal = spareInternalBytes();
  if (internal === undefined) return asked ?? desktopBytes();
  const psram: number = native("xs_porthole_psram_bytes").call(undefined);
  const needed = asked ?? LEAST_DEFAULT_BYTES;
  if (needed > internal + psram) {
    throw new RangeError(
      `Porthole needs ${needed} bytes outside the XS heap, and the system can spare ${internal + psram}. ` +
        `Make the manifest's "creation" ${needed - internal - psram} bytes smaller, or leave it out, or lower memoryBytes.`,
    );
  }
  return asked ?? Math.max(internal, Math.min(psram >> 1, MOST_PSRAM_BYTES));
}

function allocate(bytes: number, floorBytes = FLOOR_BYTES): Uint8Array | undefined {
  const buffer: ArrayBuffer | undefined = native("xs_porthole_allocate").call(undefined, bytes, floorBytes);
  return buffer && new Uint8Array(buffer);
}

function free(block: Uint8Array): void {
  native("xs_porthole_free").call(undefined, block.buffer);
}

export const GZIP_BLOCKS = Object.freeze({ allocate: (bytes: number) => allocate(bytes, GZIP_FLOOR_BYTES), free });

/** Throws if the system cannot spare the budget. */
export function createMemory(bytes?: number): HostMemory {
  const costs = { handshakeBytes: TLS_HANDSHAKE_BYTES, tlsBytes: TLS_OPEN_BYTES, inflateBytes: INFLATE_BYTES };
  return { bytes: budgetBytes(bytes), ...costs, allocate, free };
}
