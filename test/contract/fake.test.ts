import { test } from "uvu";
import { fakeHost } from "../support/fake-host";
import { BURST_BYTES, CASES, DRIP_MS, DRIPS, FIXED_NAME, LOOPBACK, pattern } from "./cases";

const peers = { echo: 1, burst: 2, drip: 3, nobody: 4 };

function accept(peer) {
  if (peer.port === peers.nobody) peer.end(new Error("ECONNREFUSED"));
  if (peer.port === peers.burst) {
    peer.after(1, () => peer.send(pattern(BURST_BYTES)));
    peer.after(2, () => peer.end());
  }
  if (peer.port === peers.drip) {
    DRIPS.forEach((piece, at) => peer.after(1 + at * DRIP_MS, () => peer.send(piece)));
    peer.after(DRIPS.length * DRIP_MS, () => peer.end());
  }
  return peer.port !== peers.nobody;
}

/** The fake's servers see whole HTTP requests only, so the echo is made beside it. */
function withEcho({ ports, sockets }) {
  function connect(options) {
    const socket = ports.connect(options);
    const peer = sockets.at(-1);
    return { ...socket, write: (bytes) => (socket.write(bytes), peer.send(bytes.slice())) };
  }
  return { ...ports, connect };
}

for (const [name, check] of Object.entries(CASES)) {
  test(name, async () => {
    const host = fakeHost({ accept, dns: { [FIXED_NAME]: [LOOPBACK] } });
    await host.clock.run(Promise.resolve(check(withEcho(host), peers)));
  });
}

test.run();
