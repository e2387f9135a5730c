// One use of a TLS socket. The same code runs on Node and in mcsim.

/**
 * Sends `send` bytes and waits for `expect` bytes, `rounds` times; without `expect`, reads until the end.
 * With `isSlow`, reads one piece in each turn.
 */
export function visit(connect, hash, job, onEvent = (_name) => {}) {
  const { port, host, send = 1, expect = Infinity, rounds = 1, pauseMs = 0, isSlow } = job;
  const buffer = new Uint8Array(1536);
  const outcome: Record<string, unknown> & { received: number } = { connected: false, received: 0 };
  let [room, unsent, unread, round] = [0, send, 0, 1];
  let socket;

  return new Promise<typeof outcome>((resolve) => {
    function finish(error?) {
      socket?.close();
      if (error) Object.assign(outcome, { code: error.code, error: error.message, hint: error.hint });
      resolve({ ...outcome, digest: hash.finish().join() });
    }
    function write() {
      // In pieces, as a request's head and body are.
      for (let count; (count = Math.min(room, unsent, 1000)) > 0; room -= count, unsent -= count)
        socket.write(buffer.fill(0x61, 0, count).subarray(0, count));
    }
    function read() {
      do {
        const piece = buffer.subarray(0, Math.min(unread, buffer.length));
        socket.read(piece);
        hash.update(piece);
        unread -= piece.length;
        outcome.received += piece.length;
      } while (unread > 0 && !isSlow);
      if (unread > 0) return job.startTimer(0, read);
      if (outcome.received < round * expect) return;
      if (round++ === rounds) return finish();
      job.startTimer(pauseMs, () => {
        onEvent("idle");
        unsent = send;
        write();
      });
    }
    function onWritable(count) {
      outcome.connected = true;
      onEvent("writable");
      room = count;
      write();
    }
    function onReadable(count) {
      if (!outcome.connected || unread > 0) throw new Error("readable out of turn");
      onEvent("readable");
      unread = count;
      read();
    }
    try {
      socket = connect({ address: "127.0.0.1", port, tlsHost: host, onWritable, onReadable, onError: finish });
    } catch (error) {
      finish(error);
    }
  });
}
