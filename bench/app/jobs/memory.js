import { checked, deviceOn, portsFor } from "jobs/device";
import { createPorts } from "porthole/moddable/host";
import Probe from "probe";
import Timer from "timer";

/** What a device with `cap_http_request` holds before its first call. */
export function idle() {
  const before = Probe.liveBytes();
  const porthole = deviceOn(createPorts());
  const bytes = Probe.liveBytes() - before;
  porthole.close();
  return { bytes };
}

/** The most that is live during one call: while its reply arrives, and at any time, which takes in making the result. */
export async function heap(job) {
  const most = { receiving: 0, bytes: 0 };
  const sample = (phase) => (most[phase] = Math.max(most[phase], Probe.liveBytes() - before));
  // Between the turns of a TLS handshake.
  const timer = Timer.repeat(() => sample("receiving"), 3);
  const before = Probe.liveBytes();

  const ports = portsFor(job);
  const { connect, ticks } = ports;
  ports.connect = (options) =>
    connect({
      ...options,
      onReadable(count) {
        sample("receiving");
        options.onReadable(count);
        sample("receiving");
      },
    });
  // A result's duration is taken last, when the body is there both as bytes and as text.
  ports.ticks = () => (sample("bytes"), ticks());
  checked(await deviceOn(ports, job.tool).registry.call(job.tool, job.input), job.expected);
  Timer.clear(timer);
  return { receiving: most.receiving, bytes: Math.max(most.bytes, most.receiving) };
}

export async function stack(job) {
  const { registry } = deviceOn(portsFor(job), job.tool);
  await undefined;
  Probe.deepestStack();
  checked(await registry.call(job.tool, job.input), job.expected);
  return { slots: Probe.deepestStack() };
}
