import { Failure } from "porthole/capability/failure";
import type { Socket, SocketOptions } from "porthole/ports";
import type { Memory } from "./memory";
import { connectTcp } from "./tcp";
import { startTimer } from "./time";
import { connectTls, TLS_HEAP_BYTES } from "./tls/socket";

/** A TLS connection, for which heap is set aside until it is closed. */
export function connectSecure(options: SocketOptions, memory: Memory, ownerRoots: () => string | undefined): Socket {
  const reservation = memory.reserve(TLS_HEAP_BYTES);
  if (!reservation) {
    throw new Failure(
      "Busy",
      "The device has too little free memory for https at the moment.",
      "Try again when other calls have finished.",
      true,
    );
  }
  try {
    const socket = connectTls(options, { connect: connectTcp, now: Date.now, startTimer, ownerRoots });
    return {
      read: (into) => socket.read(into),
      write: (bytes) => socket.write(bytes),
      close() {
        reservation.close();
        socket.close();
      },
    };
  } catch (error) {
    reservation.close();
    throw error;
  }
}
