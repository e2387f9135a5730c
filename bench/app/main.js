// Times small calls in the Moddable desktop simulator, on a socket in memory. bench/rows/small-call.ts starts it.
import { Porthole, registerHttpRequestGroup } from "porthole/index";
import { createPorts } from "porthole/moddable/host";
import Probe from "probe";
import Timer from "timer";
import Wire from "wire";

/** The least CPU time that `calls` calls took in a round. */
async function run({ allowlist, addresses, reply, input, bodyChars, calls, rounds }) {
  Wire.serve(Probe.load(reply));
  // In memory, since the simulator's files say nothing of what NVS costs.
  const settings = { get: (_namespace, key) => (key === "http_allowlist" ? allowlist : undefined) };
  const porthole = new Porthole({ ports: createPorts({ settings, addresses }) });
  registerHttpRequestGroup(porthole);

  let ms = Infinity;
  while (rounds--) {
    const start = Probe.cpuMs();
    for (let made = 0; made < calls; made++) {
      const { error, body } = await porthole.registry.call("http_request", input);
      // A call that went wrong would be cheap.
      if (body?.length !== bodyChars) throw new Error(error ?? "The body is not whole.");
    }
    ms = Math.min(ms, Probe.cpuMs() - start);
  }
  return { ms };
}

export default function main() {
  Timer.set(() =>
    run(JSON.parse(Probe.job()))
      .catch((error) => ({ error: String(error) }))
      .then((report) => Probe.report(JSON.stringify(report))),
  );
}
