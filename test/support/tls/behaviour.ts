// What TLS must do wherever it runs. `run(job)` makes one visit and gives its outcome.
import { constants, createHash, createPrivateKey, randomBytes, sign } from "node:crypto";
import * as net from "node:net";
import * as assert from "uvu/assert";
import { issueLeaf, rsaKeys } from "../certificates";
import { skipped } from "../engine";
import { chainCases, HOST, leaf, middle, root, sha256Of } from "./chains";
import { listen, record, relay, tlsServer } from "./servers";

const TLS_1_2 = { maxVersion: "TLSv1.2" };
const RELAYED = { ...TLS_1_2, secureOptions: constants.SSL_OP_NO_TICKET };

const digestOf = (bytes) => createHash("sha256").update(bytes).digest().join();
const inRecords = (messages) => messages.map((one) => record(22, one));
const later = (which, change) => ({ later: (one, at, client) => (at === which ? change(one, client) : one) });
const flipped = (bytes, at) =>
  Buffer.from(bytes).fill(
    bytes.at(at) ^ 1,
    (at + bytes.length) % bytes.length,
    ((at + bytes.length) % bytes.length) + 1,
  );

function message(type, ...parts) {
  const content = Buffer.concat(parts.map((part) => Buffer.from(part)));
  return Buffer.concat([Buffer.from([type, 0, content.length >> 8, content.length & 0xff]), content]);
}

export function assertRefused(outcome, cause) {
  assert.is(outcome.code, "TlsFailed", JSON.stringify(outcome));
  assert.match(outcome.error, cause, outcome.error);
  assert.ok(outcome.hint);
}

export function assertReceived(outcome, bytes) {
  assert.equal([outcome.error, outcome.received, outcome.digest], [undefined, bytes.length, digestOf(bytes)]);
}

/** Makes the visit of a case in chains.ts. */
export async function meetChain(run, { chain, roots, host, pin }, options = {}) {
  const server = await tlsServer(chain, options);
  const job = { port: server.port, host, pin, roots: roots.map(({ pem }) => pem).join(""), expect: 1 };
  return { ...(await run(job).finally(server.close)), heard: server.heard };
}

export function describeChains(test, run) {
  for (const it of chainCases())
    test(`${it.title} is ${it.refused ? "refused" : "accepted"}`, async () => {
      for (const maxVersion of it.versions) {
        const outcome = await meetChain(run, it, { maxVersion });
        if (it.refused) {
          assertRefused(outcome, it.refused);
          assert.equal([outcome.connected, outcome.heard], [false, 0]);
        } else assertReceived(outcome, "a");
      }
    });
}

export function meeting(run) {
  return async ({ chain = [leaf, middle], options = {}, serve = undefined, changes = undefined, job = {} }) => {
    const server = await tlsServer(chain, changes ? { ...options, ...RELAYED } : options, serve);
    const front = changes ? await relay(server.port, changes) : server;
    try {
      const outcome = await run({ port: front.port, host: HOST, roots: root.pem, expect: 1, ...job });
      return { ...outcome, heard: server.heard, servername: server.servername };
    } finally {
      front.close();
      server.close();
    }
  };
}

/** The device's handshake, message by message. `isModern` is false for Mbed TLS 2.28. */
export function describeHandshake(test, run, isModern) {
  const meet = meeting(run);
  const works = (title, setting) => test(`${title} works`, async () => assertReceived(await meet(setting), "a"));
  const fails = (title, cause, setting) =>
    test(`${title} is a named failure, and no request is sent`, async () => {
      const outcome = await meet(setting);
      assertRefused(outcome, cause);
      assert.equal([outcome.connected, outcome.heard], [false, 0]);
    });
  const flight = (change) => ({ changes: { flight: (messages, hello) => inRecords(change(messages, hello)) } });
  const rsaChain = [issueLeaf(middle, [HOST], { keys: rsaKeys() }), middle];

  works("AES-256 with ECDSA", { options: { ...TLS_1_2, ciphers: "ECDHE-ECDSA-AES256-GCM-SHA384" } });
  works("AES-256 with RSA", { chain: rsaChain, options: { ...TLS_1_2, ciphers: "ECDHE-RSA-AES256-GCM-SHA384" } });
  works("key agreement on X25519", { options: { ecdhCurve: "X25519" } });
  works("key agreement on P-384", { options: { ecdhCurve: "P-384" } });
  works("a handshake signed with SHA-512", { chain: rsaChain, options: { ...TLS_1_2, sigalgs: "RSA+SHA512" } });
  works("a server without the extended master secret", { options: { ...TLS_1_2, secureOptions: 1 } });
  works("a server that asks for a certificate but can do without", {
    options: { requestCert: true, rejectUnauthorized: false },
  });
  works(
    "a handshake in one record",
    flight((messages) => [Buffer.concat(messages)]),
  );
  /** Mbed TLS wants the four bytes that head a message in one record. */
  const inRecordsOf = (size) =>
    flight((messages) =>
      messages.flatMap((one) =>
        Array.from({ length: Math.ceil(one.length / size) }, (_, at) => one.subarray(at * size, (at + 1) * size)),
      ),
    );
  fails("a handshake in records of three bytes", /damaged/, inRecordsOf(3));
  if (isModern) works("a handshake in records of four bytes", inRecordsOf(4));
  else skipped("TLS 1.3, and a handshake in records of four bytes", "Mbed TLS is older than 3");
  works("a warning before the handshake", {
    changes: { flight: (messages) => [record(21, [1, 112]), ...inRecords(messages)] },
  });

  const only13 = { options: { minVersion: "TLSv1.3" } };
  if (isModern) {
    works("a server with TLS 1.3 alone", only13);
    works("TLS 1.3 with an RSA key, which signs with PSS", { ...only13, chain: rsaChain });
    works("TLS 1.3 with AES-256", { options: { ciphers: "TLS_AES_256_GCM_SHA384" } });
  } else fails("a server with TLS 1.3 alone", /Mbed TLS is older than 3\.6/, only13);
  fails("a server with only CBC ciphers", /ECDHE and AES-GCM/, {
    options: { ...TLS_1_2, ciphers: "ECDHE-ECDSA-AES128-SHA256" },
  });
  fails("a server that needs a client certificate", /client certificate/, {
    options: { ...TLS_1_2, requestCert: true },
  });
  fails(
    "an older version",
    /version or cipher suite/,
    flight(([hello, ...rest]) => [flipped(hello, 5), ...rest]),
  );
  fails(
    "a suite that was not offered",
    /cipher suite/,
    flight(([hello, ...rest]) => [flipped(hello, 39 + hello[38]), ...rest]),
  );
  fails(
    "a changed server random",
    /did not prove/,
    flight(([hello, ...rest]) => [flipped(hello, 9), ...rest]),
  );
  for (const chain of [[leaf, middle], rsaChain])
    fails(`a wrong ${chain[0].keys.publicKey.asymmetricKeyType} signature on the key share`, /did not prove/, {
      chain,
      ...flight(([hello, certificates, share, done]) => [hello, certificates, flipped(share, -1), done]),
    });

  /** Replaces the key share's message, given its curve and point. */
  const share = (make) =>
    flight(([hello, certificates, old, done], greeting) => {
      const randoms = Buffer.concat([greeting.subarray(11, 43), hello.subarray(6, 38)]);
      return [hello, certificates, message(12, ...make(old.subarray(4, 8 + old[7]), randoms)), done];
    });
  fails(
    "an unsigned key share",
    /did not prove/,
    share((point) => [point, [0, 0, 0, 0]]),
  );
  fails(
    "a signature of zeros",
    /did not prove/,
    share((point) => [point, [4, 3, 0, 8, 0x30, 6, 2, 1, 0, 2, 1, 0]]),
  );
  fails(
    "a well-signed point that is off the curve",
    /bad key share/,
    share((point, randoms) => {
      const signature = sign("sha256", Buffer.concat([randoms, flipped(point, -1)]), leaf.keys.privateKey);
      return [flipped(point, -1), [4, 3, 0, signature.length], signature];
    }),
  );

  for (const [at, name] of ["hello", "certificate", "key share"].entries())
    fails(
      `a handshake without its ${name}`,
      isModern ? /out of order/ : /out of order|not offered|no certificate/,
      flight((messages) => messages.filter((_, index) => index !== at)),
    );
  fails(
    "a message after the last",
    /out of order/,
    flight((messages) => [Buffer.concat([...messages, messages[2]])]),
  );
  fails(
    "an empty certificate list",
    /no certificate/,
    flight(([hello]) => [hello, message(11, [0, 0, 0])]),
  );
  fails(
    "a malformed certificate",
    /malformed/,
    flight(([hello, certificates, ...rest]) => [hello, flipped(certificates, 10), ...rest]),
  );
  fails(
    "a message of 16 MB",
    /too long/,
    flight(([hello]) => [hello, [11, 0xff, 0xff, 0xff], ...Array(20).fill(Buffer.alloc(1000))]),
  );
  fails("an early change of cipher", /out of order/, {
    changes: { flight: ([hello]) => [record(22, hello), record(20, [1])] },
  });
  fails("data in the clear", /out of order/, { changes: later(0, () => record(23, Buffer.from("HTTP/1.1 200 OK"))) });
  fails("a Finished in the clear", /out of order/, {
    changes: later(0, () => record(22, message(20, Buffer.alloc(12)))),
  });
  fails("a damaged Finished", /damaged or altered/, { changes: later(1, (one) => flipped(one, 15)) });
  fails("a hang-up before Finished", /closed the connection during/, {
    changes: later(1, (_, client) => (client.end(), "")),
  });

  test("a clock that was never set is ClockNotSet, and nothing is dialled", async () => {
    let dialled = false;
    const server = await listen(net.createServer(() => (dialled = true)));
    const outcome = await run({ port: server.port, host: HOST, now: 5000 }).finally(server.close);
    assert.equal([outcome.code, dialled], ["ClockNotSet", false]);
  });

  test("a request to renegotiate is a named failure", async () => {
    const serve = (socket) => socket.once("data", () => socket.renegotiate({}, () => {}));
    assertRefused(await meet({ serve, options: TLS_1_2 }), /renegotiate/);
  });

  test("a pinned host needs no clock", async () => {
    assertReceived(await meet({ job: { now: 5000, pin: sha256Of(leaf) } }), "a");
  });
}

/** What the device and the Node host do alike. */
export function describeConnection(test, run) {
  const meet = meeting(run);

  test("a plain http server is named as such", async () => {
    const server = await listen(net.createServer((socket) => socket.end("HTTP/1.1 400 Bad Request\r\n\r\n")));
    const outcome = await run({ port: server.port, host: HOST }).finally(server.close);
    assertRefused(outcome, /not TLS/);
  });

  test("an owner's CA that cannot be read is reported with the unknown root", async () => {
    for (const roots of ["not PEM", root.pem.slice(0, 200), root.pem.replace(/\n.{8}/, "\n")])
      assertRefused(await meet({ job: { roots } }), /ends at "Root".* owner's CA setting could not be read/);
  });

  test("the server is told the name, but never an address", async () => {
    assert.is((await meet({})).servername, HOST);
    const outcome = await meet({ chain: [issueLeaf(root, ["127.0.0.1"])], job: { host: "127.0.0.1" } });
    assert.equal([outcome.connected, outcome.servername], [true, false]);
  });

  const body = randomBytes(2 * 16384 + 77);
  const download = { serve: (socket) => socket.once("data", () => socket.end(body)), job: { expect: undefined } };

  test("a body in 16 KB records that ends as the server closes arrives whole", async () => {
    assertReceived(await meet(download), body);
  });

  test("so does one that its reader takes a little at a time", async () => {
    for (const options of [TLS_1_2, {}])
      assertReceived(await meet({ ...download, options, job: { expect: undefined, isSlow: true } }), body);
  });

  test("an end without close_notify is an error, after all that came before it", async () => {
    for (const isSlow of [false, true]) {
      const changes = { later: (one) => (one[0] === 21 ? "" : one) };
      const outcome = await meet({ ...download, changes, job: { expect: undefined, isSlow } });
      assert.equal([outcome.error, outcome.digest], ["TLS ended without close_notify", digestOf(body)]);
    }
  });

  for (const [title, cause, change] of [
    ["altered", /damaged or altered/, (one) => flipped(one, 5000)],
    ["left out", /damaged or altered/, () => ""],
    ["too long", /damaged or altered/, (one) => Buffer.from(one).fill(0xff, 3, 5)],
    ["cut short", /without close_notify/, (one, client) => (client.end(one.subarray(0, 5000)), "")],
  ])
    test(`a record that is ${title} is a failure, and none of it is delivered`, async () => {
      const outcome = await meet({ ...download, changes: later(3, change) });
      assert.match(outcome.error, cause, outcome.error);
      assert.is(outcome.received, 16384);
    });

  test("one connection carries several long requests, with pauses between", async () => {
    assertReceived(await meet({ job: { send: 9000, expect: 9000, rounds: 3, pauseMs: 30 } }), "a".repeat(27000));
  });

  test("a server that shows a good or a pinned certificate without holding its key is refused", async () => {
    const { d } = middle.keys.privateKey.export({ format: "jwk" });
    const key = createPrivateKey({ key: { ...leaf.keys.publicKey.export({ format: "jwk" }), d }, format: "jwk" });
    const chain = [{ ...leaf, keyPem: key.export({ type: "pkcs8", format: "pem" }) as string }, middle];
    for (const options of [TLS_1_2, {}])
      for (const job of [{}, { pin: sha256Of(leaf) }]) {
        const outcome = await meet({ chain, options, job });
        assertRefused(outcome, /did not prove/);
        assert.equal([outcome.connected, outcome.heard], [false, 0]);
      }
  });

  test("roots with bare carriage returns are read, and a damaged one spoils no other", async () => {
    const roots = `${middle.pem.replace(/\n.{8}/, "\n")}${root.pem}`.replaceAll("\n", "\r");
    assertReceived(await meet({ job: { roots } }), "a");
  });

  for (const maxVersion of ["TLSv1.2", "TLSv1.3"])
    test(`a session is resumed, but not across a change of trust or host (up to ${maxVersion})`, async () => {
      const server = await tlsServer([issueLeaf(root, [HOST, "other.test"])], { maxVersion });
      const visit = (job = {}) => run({ port: server.port, host: HOST, roots: root.pem, expect: 1, ...job });
      try {
        for (let round = 0; round < 3; round++) assertReceived(await visit(), "a");
        assertReceived(await visit({ roots: middle.pem + root.pem }), "a");
        assertReceived(await visit({ host: "other.test" }), "a");
        assert.equal(server.resumed, [false, true, true, false, false]);
        assertRefused(await visit({ roots: "" }), /not a trusted root/);
        assertRefused(await visit({ pin: sha256Of(leaf) }), /not the one that is pinned/);
      } finally {
        server.close();
      }
    });
}
