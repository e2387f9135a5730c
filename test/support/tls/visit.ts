// One use of a TLS socket. The same code runs on Node and in mcsim.

/** Sends `send` bytes and waits for `expect` bytes, `rounds` times; without `expect`, reads until the end. */
export function visit(connect, hash, job, onEvent = (_name) => {}) {
  const { port, host, send = 1, expect = Infinity, rounds = 1, pauseMs = 0 } = job;
  const buffer = new Uint8Array(1536);
  const outcome: Record<string, unknown> & { received: number } = { connected: false, received: 0 };
  let [room, unsent, round] = [0, send, 1];

  return new Promise<typeof outcome>((resolve) => {
    function finish(error?) {
      socket.close();
      if (error) Object.assign(outcome, { code: error.code, error: error.message, hint: error.hint });
      resolve({ ...outcome, digest: hash.digest().join() });
    }
    function write() {
      // In pieces, as a request's head and body are.
      for (let count; (count = Math.min(room, unsent, 1000)) > 0; room -= count, unsent -= count)
        socket.write(buffer.fill(0x61, 0, count).subarray(0, count));
    }
    const socket = connect({
      address: "127.0.0.1",
      port,
      tlsHost: host,
      onWritable(count) {
        outcome.connected = true;
        onEvent("writable");
        room = count;
        write();
      },
      onReadable(count) {
        if (!outcome.connected) throw new Error("readable before writable");
        onEvent("readable");
        for (let left = count; left > 0; left -= buffer.length) {
          const piece = buffer.subarray(0, Math.min(left, buffer.length));
          socket.read(piece);
          hash.update(piece);
        }
        outcome.received += count;
        if (outcome.received < round * expect) return;
        if (round++ === rounds) return finish();
        job.startTimer(pauseMs, () => {
          onEvent("idle");
          unsent = send;
          write();
        });
      },
      onError: finish,
    });
  });
}
