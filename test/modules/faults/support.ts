import { useCredentials } from "../../../modules/credentials/credentials";
import { registerHttpRequestGroup } from "../../../modules/groups/cap_http_request";
import { registerNetworkGroup } from "../../../modules/groups/cap_network";
import { registerWebFetchGroup } from "../../../modules/groups/cap_web_fetch";
import { Porthole } from "../../../modules/porthole";
import { withFaults } from "../../../simulator/faults/faults";
import { fakeHost } from "../../support/fake-host";
import { rangeReply } from "../../support/soak";
import { VolatileFiles } from "../../support/volatile-files";

/** Stands in for SHA-256, which XS here lacks: the digest is the count of bytes. */
function countingDigest() {
  const count = new Uint32Array(8);
  return { update: (bytes) => void (count[0] += bytes.length), finish: () => new Uint8Array(count.buffer) };
}

/** A fake host that allows `a.test`, on flash that can lose what was not flushed. */
export function volatileHost(options) {
  const host = fakeHost({ ...options, ports: { sha256: countingDigest } });
  host.files = host.ports.files = new VolatileFiles(options.flashBytes);
  host.nvs.set("app", "http_allowlist", "a.test");
  return host;
}

/** Starts a device on `host`. `adapt` may put something between the device and its faulty ports. */
export function start(host, faults = {}, adapt = (ports) => ports) {
  const porthole = new Porthole({ ports: adapt(withFaults(host.ports, faults, () => (device.wasCut = true))) });
  for (const register of [registerHttpRequestGroup, registerNetworkGroup, registerWebFetchGroup]) register(porthole);
  const device = {
    porthole,
    wasCut: false,
    credentials: useCredentials(porthole),
    call: (tool, input) => host.clock.run(porthole.registry.call(tool, { url: "http://a.test/", ...input })),
  };
  return device;
}

export function withRanges(file) {
  return ({ headers }) => rangeReply(file, headers.range);
}
