/* global native, Native */
import Timer from "timer";

const SEGMENT_BYTES = 1460;
const WRITABLE_BYTES = 5744;
/** Timers with no delay would keep promise jobs from running. */
const POLL_MS = 3;

/**
 * An ECMA-419 TCP socket in place of the simulator's, which moves 67 KB a second. It reads and writes in native code,
 * as a chip's does. Port 80 is in memory and answers each request with `serve`'s bytes; any other is on 127.0.0.1.
 */
export default class Wire extends Native("xs_wire_destructor") {
  static serve(reply) {
    return native("xs_wire_serve").call(this, reply);
  }

  constructor({ port, onReadable, onWritable, onError }) {
    super();
    this.open(port);
    this.inMemory = port === 80;
    this.onReadable = onReadable;
    this.onWritable = onWritable;
    this.onError = onError;
    this.written = true;
    this.schedule();
  }

  /** Fills a buffer; or gives a new one of that many bytes; or, when `format` is "number", one byte. */
  read(into) {
    return native("xs_wire_read").call(this, into);
  }

  write(bytes) {
    this.send(bytes);
    this.written = true;
    this.schedule();
    return WRITABLE_BYTES;
  }

  close() {
    this.closed = true;
    this.release();
  }

  schedule() {
    if (this.scheduled) return;
    this.scheduled = true;
    if (this.inMemory) Promise.resolve().then(() => this.deliver());
    else Timer.set(() => this.deliver(), POLL_MS);
  }

  deliver() {
    this.scheduled = false;
    if (this.written && !this.closed) {
      this.written = false;
      this.onWritable(WRITABLE_BYTES);
    }
    if (this.scheduled || this.closed) return;
    let count;
    do {
      count = this.receive(SEGMENT_BYTES);
      if (count > 0) this.onReadable(count);
    } while (count > 0 && !this.closed);
    if (count < 0) this.onError();
    else if (!this.inMemory) this.schedule();
  }

  open(port) {
    return native("xs_wire_open").call(this, port);
  }

  /** Once all before is read, makes up to `most` bytes ready and gives their count; -1 once the server has closed. */
  receive(most) {
    return native("xs_wire_receive").call(this, most);
  }

  send(bytes) {
    return native("xs_wire_send").call(this, bytes);
  }

  release() {
    return native("xs_wire_release").call(this);
  }
}
