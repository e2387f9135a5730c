import type { Fault } from "porthole/net/tls/faults";
import type { Engine } from "./engine-shape";

/** Mbed TLS, through portholeTlsEngine.c. */
export class NativeEngine extends Native("xs_porthole_tls_destructor") implements Engine {
  /** False on a desktop that had no Mbed TLS when the app was built. */
  static get isInstalled(): boolean {
    return native("xs_porthole_tls_is_installed").call(this);
  }

  get phase(): number {
    return native("xs_porthole_tls_phase").call(this);
  }

  get wanted(): number {
    return native("xs_porthole_tls_wanted").call(this);
  }

  get readable(): number {
    return native("xs_porthole_tls_readable").call(this);
  }

  get unsent(): number {
    return native("xs_porthole_tls_unsent").call(this);
  }

  get isResumed(): boolean {
    return native("xs_porthole_tls_is_resumed").call(this);
  }

  get fault(): Fault {
    return native("xs_porthole_tls_fault").call(this);
  }

  open(host: string, pin: string, tls12Alone: boolean, handshakeBytes: number, openBytes: number): boolean {
    return native("xs_porthole_tls_open").call(this, host, pin, tls12Alone, handshakeBytes, openBytes);
  }

  resume(session: ArrayBufferLike): void {
    native("xs_porthole_tls_resume").call(this, session);
  }

  saveSession(into: Uint8Array, room: number): number {
    return native("xs_porthole_tls_save_session").call(this, into, room);
  }

  advance(wire: Uint8Array, count: number, room: number): number {
    return native("xs_porthole_tls_advance").call(this, wire, count, room);
  }

  send(wire: Uint8Array, room: number): number {
    return native("xs_porthole_tls_send").call(this, wire, room);
  }

  sayGoodbye(wire: Uint8Array, room: number): number {
    return native("xs_porthole_tls_say_goodbye").call(this, wire, room);
  }

  judge(stored: string, given: string): void {
    native("xs_porthole_tls_judge").call(this, stored, given);
  }

  read(into: Uint8Array): void {
    native("xs_porthole_tls_read").call(this, into);
  }

  write(bytes: Uint8Array): void {
    native("xs_porthole_tls_write").call(this, bytes);
  }

  sha256(text: string): string | undefined {
    return native("xs_porthole_tls_sha256").call(this, text);
  }

  close(): void {
    native("xs_porthole_tls_close").call(this);
  }
}
