import { connectTcp } from "porthole/moddable/tcp";
import { startTimer } from "porthole/moddable/time";
import { TlsConnection } from "porthole/moddable/tls/connection";
import { NativeEngine } from "porthole/moddable/tls/engine";
import { Sessions } from "porthole/tls/sessions";
import Probe from "probe";

/** Connects, and takes `replyBytes`. `turn` wraps each callback of the handshake, and `reached` hears of each phase. */
function visit({ port, host, roots, replyBytes }, turn, reached) {
  const buffer = new Uint8Array(64);
  const environment = {
    connect: (tcp) => connectTcp({ ...tcp, onReadable: turn(tcp.onReadable), onWritable: turn(tcp.onWritable) }),
    startTimer: (delayMs, callback) => startTimer(delayMs, turn(callback)),
    now: Date.now,
    createEngine: () => new NativeEngine(),
    sessions: new Sessions(0),
  };
  return new Promise((resolve, onError) => {
    let asked = false;
    function onWritable() {
      if (asked) return;
      asked = true;
      reached("connected");
      socket.write(buffer);
    }
    function onReadable(count) {
      reached("record");
      replyBytes -= count;
      for (; count > 0; count -= buffer.length) socket.read(buffer.subarray(0, count));
      if (!replyBytes) startTimer(0, () => resolve(reached("idle"), socket.close()));
    }
    const options = { address: "127.0.0.1", port, tlsHost: host, onWritable, onReadable, onError };
    const socket = new TlsConnection(options, { given: roots }, environment);
  });
}

async function measureOnce(job) {
  const cost = { ms: 0, turnMs: 0, handshake: 0, connected: 0, record: 0, idle: 0 };
  const before = Probe.liveBytes();
  const sample = (phase) => (cost[phase] = Math.max(cost[phase], Probe.liveBytes() - before));
  const turn = (callback) => (value) => {
    if (cost.connected) return callback(value);
    const start = Probe.cpuMs();
    callback(value);
    const ms = Probe.cpuMs() - start;
    cost.ms += ms;
    cost.turnMs = Math.max(cost.turnMs, ms);
    sample("handshake");
  };
  await visit(job, turn, sample);
  return cost;
}

/** The least of each time and the most of each heap figure, over `rounds` connections. */
export async function handshake(job) {
  const best = await measureOnce(job);
  for (let round = 1; round < job.rounds; round++) {
    const cost = await measureOnce(job);
    for (const key in cost) best[key] = (key === "ms" || key === "turnMs" ? Math.min : Math.max)(best[key], cost[key]);
  }
  return best;
}
