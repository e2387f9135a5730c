import { TlsConnection } from "../../hosts/moddable/tls/connection";
import { bytesOf } from "../support/bytes";
import { primitives } from "../support/tls/on-node";

/** Mutation seldom changes the operands of these slow functions, so the first results are kept. */
function remembering(multiply) {
  const known = new Map();
  return (curve, ...operands) => {
    const key = operands.flatMap((it) => (typeof it === "bigint" ? it : [it.x, it.y])).join();
    const product = known.get(key) ?? multiply(curve, ...operands);
    if (known.size < 8) known.set(key, product);
    return product;
  };
}

const predictable = {
  ...primitives,
  random: (count) => new Uint8Array(count).fill(7),
  multiply: remembering(primitives.multiply),
  multiplyTwo: remembering(primitives.multiplyTwo),
};

/** The device's TLS client with no randomness, so that a recording of a server satisfies it again. */
export function predictableClient(environment, root, onEnd) {
  let request = bytesOf("GET / HTTP/1.1\r\n\r\n");
  const owner = {
    address: "127.0.0.1",
    port: 443,
    tlsHost: "a.test",
    onWritable: () => (client.write(request), (request = request.subarray(0, 0))),
    onReadable: (count) => client.read(new Uint8Array(count)),
    onError: onEnd,
  };
  const client = new TlsConnection(owner, environment, predictable, [{ name: "the sample", read: () => root }]);
}
