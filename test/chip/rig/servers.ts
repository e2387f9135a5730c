// Web servers for the rig's network.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { createServer as createTlsServer } from "node:tls";
import { issueCa, issueLeaf } from "../../support/certificates";
import { answering, scratchFolder } from "../../support/loopback";
import { type Device, HOST } from "./device";

const root = issueCa("Rig Root");
const leaf = issueLeaf(root, [HOST, "*.example.test", "api.telegram.org"]);

export const http = (path = "/") => `http://${HOST}${path}`;
export const https = (path = "/") => `https://${HOST}${path}`;

/** The options of `nvs set` with which a device trusts `roots`, or else the rig's https server. */
export function trusting(roots = [root]) {
  const file = join(scratchFolder(), "roots.pem");
  writeFileSync(file, roots.map(({ pem }) => pem).join(""));
  return ["--ca", file];
}

/** Serves http and https. `answer(request, socket)` returns a reply or uses the socket. Gives the requests so far. */
export function serve({ network }: Device, answer, tlsOptions = {}) {
  const requests = [];
  const accept = answering(answer, requests);
  network.serve(80, accept);
  network.serve(443, createTlsServer({ cert: leaf.pem, key: leaf.keyPem, ...tlsOptions }, accept));
  return requests;
}
