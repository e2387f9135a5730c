import type { Porthole } from "../porthole";
import { DOWNLOAD } from "./network/download";
import { DNS_LOOKUP, PORT_CHECK } from "./network/probes";

const TOOLS = Object.freeze([DOWNLOAD, DNS_LOOKUP, PORT_CHECK]);

export function registerNetworkGroup(porthole: Porthole): void {
  porthole.registry.register("cap_network", TOOLS);
}
