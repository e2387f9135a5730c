// Makes the visits that the test sends as lines of JSON, and answers each with its outcome.
import config from "mc/config";
import { Heap } from "porthole/moddable/heap";
import { createSecureConnector } from "porthole/moddable/secure";
import sha256 from "porthole/moddable/sha256/port";
import { connectTcp } from "porthole/moddable/tcp";
import { startTimer } from "porthole/moddable/time";
import { visit } from "visit";

/** With `job.measure`, notes the most live chunk bytes at each kind of event. */
async function measuredVisit(connect, job) {
  const usedBytes = {};
  const free = Heap.freeBytes();
  function sample(event) {
    if (job.measure) usedBytes[event] = Math.max(usedBytes[event] ?? 0, free - Heap.freeBytes());
  }
  return { ...(await visit(connect, sha256(), { ...job, startTimer }, sample)), usedBytes };
}

export default function () {
  let [line, job] = ["", undefined];
  const connect = createSecureConnector(
    () => ({ pin: job.pin, stored: job.roots }),
    () => job.now ?? Date.now(),
  );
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
      job = JSON.parse(line);
      line = "";
      startTimer(0, () =>
        measuredVisit(connect, job)
          .catch((error) => ({ error: `the app threw ${error}` }))
          .then((result) => trace(`result ${JSON.stringify(result)}\n`)),
      );
    },
  });
}
