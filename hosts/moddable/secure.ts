import { noMemory } from "porthole/memory/budget";
import type { Socket, SocketOptions } from "porthole/ports";
import { Heap } from "./heap";
import { connectTcp } from "./tcp";
import { startTimer } from "./time";
import { connectTls, TLS_HEAP_BYTES } from "./tls/socket";

export function connectSecure(options: SocketOptions, ownerRoots: () => string | undefined): Socket {
  if (Heap.freeBytes(TLS_HEAP_BYTES) < TLS_HEAP_BYTES) throw noMemory("https");
  return connectTls(options, { connect: connectTcp, now: Date.now, startTimer, ownerRoots });
}
