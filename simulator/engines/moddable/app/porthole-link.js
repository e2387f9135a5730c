/* global native */
// The line to Node. It is native so that it takes no heap and is not held to the simulator's slow TCP.
export default class Link {
  /** Sends a request, waits, and returns the answer. */
  static exchange(request) {
    return native("xs_link_exchange").call(this, request);
  }

  /** Reads the console input that is ready. Returns the count, or undefined once Node has ended the input. */
  static read(into) {
    return native("xs_link_read").call(this, into);
  }

  static write(text) {
    return native("xs_link_write").call(this, text);
  }
}
