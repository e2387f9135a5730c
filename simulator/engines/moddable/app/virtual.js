// What `porthole run` adds to an app of the user's own. `createPorts` and the desktop's board find it by its specifier.
import Link from "porthole-link";
import { createFiles } from "porthole/moddable/files";
import Timer from "timer";
import { withFixedAnswers } from "../../../fixed-answers";
import { closePorthole } from "../../../close";
import { caller, remoteSettings } from "../../bridge/calls";
import { virtualFlash } from "../flash";

const STOP_POLL_MS = 100;

const call = (...request) => caller(Link.exchange)(...request);
/** Known once the app has started a device. */
let running;

export default Object.freeze({
  createPorts(createSdkPorts, options) {
    const { app, roots = "" } = call("config");
    const folder = options.filesRoot?.replace(/^\/+/, "");
    const ports = createSdkPorts({
      settings: remoteSettings(call),
      ...options,
      filesRoot: folder ? `flash/${folder}` : "flash",
      roots: `${roots}\n${options.roots ?? ""}`.trim() || undefined,
    });
    const files = options.files ?? virtualFlash(ports.files, call);
    const { instance } = app;
    return withFixedAnswers(
      { ...ports, files, auditFiles: createFiles("audit"), instance, hasDisk: true },
      app.resolve,
    );
  },

  openWire(porthole) {
    running = porthole;
    return {
      read: (into) => Link.read(into) ?? 0,
      write(bytes) {
        Link.write(new TextDecoder().decode(bytes));
        return bytes.length;
      },
    };
  },

  /** Runs before the app's `main`. Asking Node is also what ends this process if Node has gone. */
  setUp(done) {
    call("started");
    const poll = Timer.repeat(async () => {
      if (!call("isStopping")) return;
      Timer.clear(poll);
      if (running) await closePorthole(running, () => call("renewing"));
      // Cancelled calls release their files as their promises settle.
      Timer.set(() => call("stopped"));
    }, STOP_POLL_MS);
    done();
  },
});
