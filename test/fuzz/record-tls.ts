// Writes tls-sample.json: all that a server said in one visit. Seeds replay only while that file stays the same.
import { writeFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { altNames, caFlag, issueCa, issueLeaf, keyUsage, nameConstraints, rsaKeys } from "../support/certificates";
import { loopbackServer } from "../support/loopback";
import { startTimer } from "../support/tls/on-node";
import { predictableClient } from "./tls-client";

async function record() {
  const root = issueCa("Root", { keys: rsaKeys() });
  const constraints = nameConstraints(["a.test", "10.0.0.0/255.0.0.0"], ["x.a.test", "directory:Other"]);
  const extensions = [caFlag(0), keyUsage(0x06), constraints, altNames("ca.a.test")];
  const middle = issueCa("Unit/Middle", { issuer: root, extensions });
  const leaf = issueLeaf(middle, ["*.a.test", "10.0.0.1", "a.test"]);
  const tls = { key: leaf.keyPem, cert: leaf.pem + middle.pem, requestCert: true, rejectUnauthorized: false };
  const server = await loopbackServer((_, socket) => void socket.end("hello"), tls);

  const received = [];
  function tcp(owner) {
    const socket = connect(server.port, "127.0.0.1", () => owner.onWritable(1 << 20));
    let ready;
    socket.on("data", (bytes) => (received.push((ready = bytes)), owner.onReadable(bytes.length)));
    return {
      read: (into) => void (ready = ready.subarray(ready.copy(into))),
      write: (bytes) => void socket.write(Buffer.from(bytes)),
      close: () => void socket.destroy(),
    };
  }
  const now = Date.now();
  await new Promise((onEnd) => predictableClient({ connect: tcp, now: () => now, startTimer }, root.pem, onEnd));
  server.close();
  const sample = {
    now,
    root: root.pem,
    certificates: [leaf, middle, root].map((it) => it.der.toString("base64")),
    received: Buffer.concat(received).toString("base64"),
  };
  writeFileSync(join(__dirname, "tls-sample.json"), `${JSON.stringify(sample, undefined, 2)}\n`);
}

record();
