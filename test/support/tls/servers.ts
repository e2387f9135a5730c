// Loopback servers for the TLS client's tests.
import * as net from "node:net";
import * as tls from "node:tls";

export async function listen(server: net.Server) {
  const sockets = new Set<net.Socket>();
  server.on("connection", (socket) => sockets.add(socket.on("error", () => {})));
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  return {
    port: (server.address() as net.AddressInfo).port,
    close() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}

/** Presents any chain, however weak. Echoes unless told otherwise; `heard` counts the bytes that got through,
 * and `resumed` says of each handshake whether it was. */
export async function tlsServer(chain, options = {}, serve = (socket) => socket.pipe(socket)) {
  const seen = { heard: 0, servername: undefined, resumed: [] };
  const cert = chain.map(({ pem }) => pem).join("");
  const server = tls.createServer(
    // With roots of its own, OpenSSL would add one to the chain.
    { cert, ca: [], key: chain[0].keyPem, ciphers: "DEFAULT@SECLEVEL=0", ...options },
    (socket) => {
      seen.resumed.push(socket.isSessionReused());
      seen.servername = socket["servername"];
      serve(socket.on("error", () => {}).on("data", (bytes) => (seen.heard += bytes.length)));
    },
  );
  return Object.assign(seen, await listen(server));
}

export function record(type, content) {
  return Buffer.concat([Buffer.from([type, 3, 3, content.length >> 8, content.length & 0xff]), Buffer.from(content)]);
}

/**
 * Stands before the TLS 1.2 server on `port` and changes what it sends. `flight` turns the first handshake messages into
 * bytes; `later` turns each record after them into bytes, and may end the connection.
 */
export function relay(
  port,
  { flight = (messages, _hello) => messages.map((one) => record(22, one)), later = (one, _at, _client) => one },
) {
  return listen(
    net.createServer({ noDelay: true }, (client) => {
      const server = net.connect(port, "127.0.0.1").on("error", () => {});
      const messages: Buffer[] = [];
      let [hello, pending, count] = [Buffer.alloc(0), Buffer.alloc(0), 0];
      client.once("data", (bytes) => (hello = bytes)).pipe(server);
      client.on("close", () => server.destroy());
      server.on("end", () => client.end());
      server.on("data", (bytes) => {
        pending = Buffer.concat([pending, bytes]);
        for (let size; pending.length >= 5 && pending.length >= (size = 5 + pending.readUInt16BE(3));) {
          const one = pending.subarray(0, size);
          pending = pending.subarray(size);
          // OpenSSL gives each message a record of its own; 14 is the last of the flight.
          if (messages.at(-1)?.[0] === 14) client.write(later(one, count++, client));
          else if (messages.push(one.subarray(5)) && one[5] === 14)
            client.write(Buffer.concat(flight(messages, hello)));
        }
      });
    }),
  );
}
