import { checked, deviceOn, portsFor } from "jobs/device";
import Probe from "probe";

/** The least CPU time of each of `sides`, which take turns. */
async function leastMs(rounds, sides) {
  const least = {};
  while (rounds--) {
    for (const name in sides) {
      const start = Probe.cpuMs();
      await sides[name]();
      least[name] = Math.min(least[name] ?? Infinity, Probe.cpuMs() - start);
    }
  }
  return least;
}

function caller(job, ports = portsFor(job)) {
  const { registry } = deviceOn(ports, job.tool);
  return async () => {
    for (let left = job.calls ?? 1; left > 0; left--) checked(await registry.call(job.tool, job.input), job.expected);
  };
}

export function calls(job) {
  return leastMs(job.rounds, { ms: caller(job) });
}

export function reading(job) {
  const bytes = new Uint8Array(Probe.load(job.document));
  function loopMs() {
    // eslint-disable-next-line @typescript-eslint/no-unused-expressions
    for (let at = 0, end = bytes.length; at < end; at++) bytes[at];
  }
  return leastMs(job.rounds, { ms: caller(job), loopMs });
}

/** Files that only copy what is written to one sector. */
function filesInMemory() {
  const sector = new Uint8Array(4096);
  const writer = { write: (bytes) => sector.set(bytes), flush() {}, close() {} };
  return { stat() {}, freeBytes() {}, create: () => writer, rename() {} };
}

/** All that the socket gives goes to a file, head and all, with no check of any kind. */
function copyBare(ports, left) {
  const buffer = new Uint8Array(ports.limits.readBytes);
  const file = ports.files.create("bare");
  let asked = false;
  return new Promise((resolve, reject) => {
    const socket = ports.connect({
      address: "127.0.0.1",
      port: 80,
      onWritable() {
        if (!asked) socket.write(buffer.subarray(0, 64));
        asked = true;
      },
      onReadable(count) {
        const block = buffer.subarray(0, count);
        socket.read(block);
        file.write(block);
        if ((left -= count) > 0) return;
        socket.close();
        file.close();
        resolve();
      },
      onError: reject,
    });
  });
}

export function saving(job) {
  const ports = { ...portsFor(job), files: filesInMemory() };
  return leastMs(job.rounds, { ms: caller(job, ports), loopMs: () => copyBare(ports, job.replyBytes) });
}
