import { deepFreeze } from "../base/freeze";
import type { Porthole } from "../porthole";
import { DOWNLOAD } from "./network/download";
import { DNS_LOOKUP, PORT_CHECK } from "./network/probes";

const GROUP = deepFreeze({ name: "cap_network", tools: [DOWNLOAD, DNS_LOOKUP, PORT_CHECK] });

export function registerNetworkGroup(porthole: Porthole): void {
  porthole.registry.register(GROUP, porthole);
}
