// A TLS server with any chain, for the rig's network.
import { createServer } from "node:tls";
import { reply } from "../../support/bytes";
import { answering } from "../../support/loopback";
import { boot, provision } from "./device";
import { https, trusting } from "./servers";

export const get = (device, url = https()) => device.call("http_request", { url, timeout_ms: 120_000 });

/** Gives the requests that get through, and says of each handshake whether it was resumed. */
export function present({ network }, chain, options = {}) {
  const seen = { requests: [], resumed: [] };
  const accept = answering(() => reply("hello", { Connection: "close" }), seen.requests);
  const credentials = { cert: chain.map(({ pem }) => pem).join(""), key: chain[0].keyPem, ca: [] };
  const server = createServer({ ...credentials, ciphers: "DEFAULT@SECLEVEL=0", ...options }, accept);
  network.serve(
    443,
    server.on("secureConnection", (socket) => seen.resumed.push(socket.isSessionReused())),
  );
  return seen;
}

export const bootTrusting = async (...roots) => boot({ flash: await provision(...trusting(roots)) });
