import type { Fault } from "porthole/net/tls/faults";

export const Phase = Object.freeze({ handshake: 0, judging: 1, open: 2, ended: 3, failed: 4 });

/** One connection of the client in core/. portholeTls.h says what each member does. */
export interface Engine {
  readonly phase: number;
  readonly wanted: number;
  readonly readable: number;
  readonly unsent: number;
  readonly isResumed: boolean;
  readonly fault: Fault;
  /** False for want of memory. */
  open(host: string, pin: string, tls12Alone: boolean, handshakeBytes: number, openBytes: number): boolean;
  resume(session: ArrayBufferLike): void;
  saveSession(into: Uint8Array, room: number): number;
  advance(wire: Uint8Array, count: number, room: number): number;
  send(wire: Uint8Array, room: number): number;
  sayGoodbye(wire: Uint8Array, room: number): number;
  /** Given the owner's two sources of roots, as PEM. The engine knows the app's and the platform's. */
  judge(stored: string, given: string): void;
  read(into: Uint8Array): void;
  write(bytes: Uint8Array): void;
  /** In hex; undefined for want of memory. */
  sha256(text: string): string | undefined;
  close(): void;
}
