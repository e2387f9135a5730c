// Makes the visits that the test sends as lines of JSON, and answers each with its outcome and what it cost.
import config from "mc/config";
import { Heap } from "porthole/moddable/heap";
import { connectTcp } from "porthole/moddable/tcp";
import { startTimer } from "porthole/moddable/time";
import { primitives } from "porthole/moddable/tls/native/primitives";
import { rootResources } from "porthole/moddable/tls/native/resources";
import { connectTls, TLS_HEAP_BYTES } from "porthole/moddable/tls/socket";
import { visit } from "visit";

/** What this file and `visit` need for themselves. */
const OWN_BYTES = 2048;

let ballast;

/** With `job.measure`, notes the most live chunk bytes at each kind of event. */
async function measuredVisit(job) {
  ballast = undefined;
  if (job.squeeze) ballast = new ArrayBuffer(Heap.freeBytes() - TLS_HEAP_BYTES - OWN_BYTES);
  const usedBytes = {};
  const free = Heap.freeBytes();

  function sample(event) {
    if (job.measure) usedBytes[event] = Math.max(usedBytes[event] ?? 0, free - Heap.freeBytes());
  }
  const environment = {
    connect: connectTcp,
    now: () => job.now ?? Date.now(),
    startTimer,
    ownerRoots: () => job.roots,
  };
  const connect = (options) => connectTls(options, environment);
  const outcome = await visit(connect, primitives.hash("SHA256"), { ...job, startTimer }, sample);
  return { ...outcome, usedBytes, ballastBytes: ballast?.byteLength };
}

/** The digest of the digests of messages of every length, so that each case of padding is met. */
function hashChain(name, rounds) {
  const all = primitives.hash(name);
  for (let length = 0; length < rounds; length++) {
    const one = primitives.hash(name);
    one.update(new Uint8Array(length).fill(length));
    all.update(one.digest());
  }
  return all.digest().join();
}

async function run(job) {
  if (job.random) return primitives.random(job.random).join();
  if (job.hash) return hashChain(job.hash, job.rounds);
  if (job.listRoots) return Array.from(rootResources(), ({ name }) => name).sort();
  return measuredVisit(job);
}

export default function () {
  let line = "";
  const control = connectTcp({
    address: "127.0.0.1",
    port: config.controlPort,
    onWritable() {},
    onError() {},
    onReadable(count) {
      const bytes = new Uint8Array(count);
      control.read(bytes);
      line += String.fromArrayBuffer(bytes.buffer);
      if (!line.endsWith("\n")) return;
      const job = JSON.parse(line);
      line = "";
      startTimer(0, () =>
        run(job)
          .catch((error) => ({ error: `the app threw ${error}` }))
          .then((result) => trace(`result ${JSON.stringify(result)}\n`)),
      );
    },
  });
}
