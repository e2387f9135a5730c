import Wire from "wire";

export const BLOCK_BYTES = 1436;

/** Porthole's native socket, on the wire that the SDK's `fetch` is given too. */
export class NativeSocket {
  constructor(_address, port, onReady) {
    const onReadable = (count) => {
      this.count = count;
      this.isDelivering = true;
      onReady();
      this.isDelivering = false;
    };
    this.wire = new Wire({ port, onReadable, onWritable: onReady, onError: () => onReadable(0) });
  }

  receive() {
    const { count } = this;
    this.count = undefined;
    return count;
  }

  read(into) {
    this.wire.read(into);
    if (!this.isDelivering) this.wire.schedule();
  }

  write(bytes) {
    this.wire.write(bytes);
  }

  close() {
    this.wire.close();
  }

  send() {
    return true;
  }

  watch() {}

  confirm() {}
}
