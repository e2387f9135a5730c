import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createServer as createTlsServer } from "node:tls";
import { concat, parseRequest } from "./bytes";

/** Takes a connection. `serve(request, socket)` returns a reply to each request, or uses the socket. */
export function answering(serve, requests = []) {
  return (socket) => {
    let incoming = new Uint8Array(0);
    socket.on("error", () => {});
    socket.on("data", (data) => {
      incoming = concat(incoming, data);
      const request = parseRequest(incoming);
      if (!request) return;
      incoming = incoming.slice(request.size);
      requests.push(request);
      const answer = serve(request, socket);
      if (typeof answer === "string" || answer instanceof Uint8Array) socket.write(answer);
    });
  };
}

/** A raw server on 127.0.0.1, with `answering`'s `serve`. `tls` is `{key, cert}`. */
export async function loopbackServer(serve, tls?) {
  const sockets = [];
  const requests = [];
  function accept(socket) {
    sockets.push(socket.setNoDelay(true));
    answering(serve, requests)(socket);
  }
  const server = tls ? createTlsServer(tls, accept) : createServer(accept);
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const { port } = server.address();
  return {
    port,
    sockets,
    requests,
    url: (path = "/", host = "127.0.0.1") => `${tls ? "https" : "http"}://${host}:${port}${path}`,
    close() {
      for (const socket of sockets) socket.destroy();
      server.close();
    },
  };
}

/** A folder that goes when the process does. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "porthole-"));
  folders.push(folder);
  return folder;
}

const folders = [];
process.on("exit", () => folders.forEach((folder) => rmSync(folder, { recursive: true, force: true })));
