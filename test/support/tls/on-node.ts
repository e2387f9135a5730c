// The Node host's TLS socket, for the same jobs as the device's.
import { createSecureConnector } from "../../../hosts/node/tls/connection";
import { sha256, startTimer } from "./on-core";
import { visit } from "./visit";

let trust;
const connect = createSecureConnector(() => trust);

export function runOnNode(job) {
  trust = { pin: job.pin, stored: job.roots };
  return visit(connect, sha256(), { ...job, startTimer });
}
