/** The most that the socket holds, each way. portholeSocket.c has the same number. */
export const BLOCK_BYTES = 1436;

/** A TCP socket that never blocks, in portholeSocket.c. A method throws when the connection has failed. */
export class NativeSocket extends Native("xs_porthole_socket_destructor") {
  /** Starts to connect. `onReady` is called in a later turn, when what `watch` asked for may go on. It must not throw. */
  constructor(
    address: string,
    port: number,
    readonly onReady: () => void,
  ) {
    super();
    native("xs_porthole_socket").call(this, address, port);
  }

  watch(wantsRead: boolean, wantsWrite: boolean): void {
    native("xs_porthole_socket_watch").call(this, wantsRead, wantsWrite);
  }

  /** Once it is first ready to write: throws unless the connection came up. */
  confirm(): void {
    native("xs_porthole_socket_confirm").call(this);
  }

  /** Takes a block for `read`, in place of the last. Gives its length, 0 at a clean end, or nothing if none has come. */
  receive(): number | undefined {
    return native("xs_porthole_socket_receive").call(this);
  }

  read(into: Uint8Array): void {
    native("xs_porthole_socket_read").call(this, into);
  }

  /** Adds to the block that `send` sends. */
  write(bytes: Uint8Array): void {
    native("xs_porthole_socket_write").call(this, bytes);
  }

  /** True when all that was written has gone, and the block is empty again. */
  send(): boolean {
    return native("xs_porthole_socket_send").call(this);
  }

  close(): void {
    native("xs_porthole_socket_close").call(this);
  }
}
