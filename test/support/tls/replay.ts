// The core without a server. Up to the certificates, what a TLS 1.2 server says does not depend on its client.
import { Phase } from "../../../hosts/moddable/tls/engine-shape";
import { tlsFailure } from "../../../modules/net/tls/faults";
import { record } from "./servers";

const ROOM = 2048;

const sized = (bytes) => Buffer.concat([Buffer.from([0, bytes.length >> 8, bytes.length & 0xff]), bytes]);
const message = (type, content) => record(22, Buffer.concat([Buffer.from([type]), sized(content)]));

/** A server's hello, and then `chain`, which is DER. */
export function firstFlight(chain) {
  const [version, suite, noRenegotiation] = ["0303", "c02f", "0005ff01000100"];
  const hello = Buffer.from(`${version}${"07".repeat(32)}00${suite}00${noRenegotiation}`, "hex");
  return Buffer.concat([message(2, hello), message(11, sized(Buffer.concat(chain.map(sized))))]);
}

/** Returns once the chain in `flight` is trusted for `name`, and throws the failure if it is not. */
export function replay(host, flight, name, roots = "") {
  const engine = host.createEngine();
  const wire = Buffer.alloc(ROOM);
  try {
    engine.open(name, "", true, 1 << 20, 1 << 20);
    while (engine.phase === Phase.handshake) {
      const count = Buffer.from(flight).copy(wire, 0, 0, engine.wanted);
      if (count < Math.min(engine.wanted, 1)) throw tlsFailure({ cause: "hungUp" }, name, Date.now());
      flight = flight.subarray(count);
      engine.advance(wire, count, ROOM);
    }
    while (engine.phase === Phase.judging) engine.judge(roots, "");
    if (engine.phase === Phase.failed) throw tlsFailure(engine.fault, name, Date.now());
  } finally {
    engine.close();
  }
}
