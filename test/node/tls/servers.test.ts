import { suite } from "uvu";
import { createNodePorts, memorySettings, Porthole, registerHttpRequestGroup } from "../../../hosts/node/index";
import { scratchFolder } from "../../support/loopback";
import { hasEngineHost, startEngineHost } from "../../support/tls/engine-host/engine";
import { hasModernMbedTls } from "../../support/tls/library";
import { coreDevice } from "../../support/tls/on-core";
import { describeServers, describeTickets, SERVER_OPTIONS } from "../../support/tls/other-servers";

const { allow, addresses, roots } = SERVER_OPTIONS;
const settings = memorySettings();
settings.set("app", "http_allowlist", allow);
const nodePorts = createNodePorts({ settings, filesRoot: scratchFolder(), addresses, roots });

const getWith = (ports) => (url) => {
  const porthole = new Porthole({ ports });
  registerHttpRequestGroup(porthole);
  return porthole.registry.call("http_request", { url }).finally(() => porthole.close());
};

const onNode = suite("the Node host");
describeServers(onNode, getWith(nodePorts), true);
onNode.run();

if (hasEngineHost("the device's calls to other servers")) {
  const [onCore, host] = [suite("the device's TLS"), startEngineHost()];
  const { connect } = coreDevice(host);
  const get = getWith({ ...nodePorts, connect: (it) => connect(it, { roots }) });
  for (const describe of [describeServers, describeTickets]) describe(onCore, get, hasModernMbedTls());
  onCore("none of that leaked", host.stop);
  onCore.run();
}
