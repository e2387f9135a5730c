// The app that `--engine moddable` runs. The engine bundles it, because simulator/ has no manifest.
import Instrumentation from "instrumentation";
import Link from "porthole-link";
import { createFiles } from "porthole/moddable/files";
import { Heap } from "porthole/moddable/heap";
import { createPorts } from "porthole/moddable/host";
import Timer from "timer";
import { App } from "../../../app";
import { caller, remoteSettings } from "../../bridge/calls";
import { packError } from "../../bridge/message";
import { virtualFlash } from "../flash";

export default function main() {
  const call = caller(Link.exchange);
  try {
    const { app, addresses, roots, callsAtOnce } = call("config");
    const files = virtualFlash(createFiles("flash"), call);
    const ports = createPorts({ namespace: app.namespace, settings: remoteSettings(call), files, addresses, roots });
    ports.auditFiles = createFiles("audit");
    serve(new App(ports, app, { write: Link.write, callsAtOnce, commands: { memory } }), call);
    call("started");
  } catch (error) {
    call("started", packError(error));
  }
}

/** The owner's command that shows what is left after a collection. */
function memory() {
  const timers = Instrumentation.get(Instrumentation.map("Timers"));
  return { free_bytes: Heap.freeBytes(), free_slots: Heap.freeSlots(), timers };
}

function serve(app, call) {
  // Outside the heap, as a serial driver's buffer is.
  const input = new Uint8Array(new SharedArrayBuffer(256));
  // A piece at a time, as from a serial port, so that replies are written while more input waits.
  const poll = Timer.repeat(() => {
    const count = Link.read(input);
    if (count > 0) app.receive(input.subarray(0, count));
    if (count !== undefined) return;
    Timer.clear(poll);
    // Cancelled calls release their files as their promises settle.
    app.stop(() => call("renewing")).then(() => Timer.set(() => call("stopped")));
  }, 2);
}
