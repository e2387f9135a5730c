// The device's TLS socket on Node: its TypeScript as it is, over the C core in a process of its own.
import { createHash } from "node:crypto";
import * as net from "node:net";
import { TlsConnection } from "../../../hosts/moddable/tls/connection";
import { Sessions } from "../../../modules/net/tls/sessions";
import { visit } from "./visit";

export function startTimer(delayMs, callback) {
  if (delayMs > 0) return { close: clearTimeout.bind(null, setTimeout(callback, delayMs)) };
  return { close: clearImmediate.bind(null, setImmediate(callback)) };
}

/** Enough for a record with one byte in it. */
const LEAST_ROOM = 41;

/** Offers at most `step` bytes at a time in each direction, and throws at any breach of the port's contract. */
function connectTcp(owner, step) {
  const socket = net.connect({ port: owner.port, host: owner.address, noDelay: true });
  let [arrived, ready, room, isClosed] = [Buffer.alloc(0), 0, 0, false];
  let ending;
  const offerRoom = () => isClosed || owner.onWritable((room = Math.max(step, LEAST_ROOM)));
  function offer() {
    if (isClosed || ready > 0) return;
    if (arrived.length > 0) return owner.onReadable((ready = Math.min(step, arrived.length)));
    isClosed = !!ending;
    if (ending) owner.onError(ending.error);
  }
  const end = (error?) => ((ending ??= { error }), offer());
  socket.on("connect", offerRoom).on("error", end).on("end", end);
  socket.on("data", (bytes) => ((arrived = Buffer.concat([arrived, bytes])), offer()));
  return {
    read(into) {
      if ((ready -= into.length) < 0) throw new Error("read too much");
      arrived = arrived.subarray(arrived.copy(into));
      if (ready === 0) setImmediate(offer);
    },
    write(bytes) {
      if ((room -= bytes.length) < 0) throw new Error("wrote too much");
      socket.write(Buffer.from(bytes), offerRoom);
    },
    close() {
      isClosed = true;
      socket.end();
    },
  };
}

export function sha256() {
  const hash = createHash("sha256");
  return { update: (bytes) => void hash.update(bytes), finish: () => hash.digest() };
}

/** A device whose engine is `host`'s. Its connections share their sessions. */
export function coreDevice(host) {
  const sessions = new Sessions<ArrayBufferLike>(3);
  let engine;
  function connect(options, { roots, pin, now, limits, step = 1536 }) {
    return new TlsConnection(
      options,
      { pin, stored: roots },
      {
        connect: (tcp) => connectTcp(tcp, step),
        createEngine: () => (engine = host.createEngine(limits)),
        now: () => now ?? Date.now(),
        startTimer,
        sessions,
      },
    );
  }
  return {
    connect,
    run: (job) => visit((options) => connect(options, job), sha256(), { ...job, startTimer }),
    lastEngine: () => engine,
  };
}
