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
  let before;
  const sample = (phase) => (most[phase] = Math.max(most[phase], Probe.liveBytes() - before));

  function call() {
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
    return deviceOn(ports, job.tool).registry.call(job.tool, job.input);
  }

  let timer;
  const result = await new Promise((resolve) => {
    // The count starts once this function and its caller are suspended, so that their frames are not in it.
    timer = Timer.repeat(() => {
      // Later ticks fall between the turns of a TLS handshake.
      if (before) return sample("receiving");
      before = Probe.liveBytes();
      call().then(resolve);
    }, 3);
  });
  Timer.clear(timer);
  checked(result, job.expected);
  return { receiving: most.receiving, bytes: Math.max(most.bytes, most.receiving) };
}

export async function stack(job) {
  const { registry } = deviceOn(portsFor(job), job.tool);
  await undefined;
  Probe.deepestStack();
  checked(await registry.call(job.tool, job.input), job.expected);
  return { slots: Probe.deepestStack() };
}
