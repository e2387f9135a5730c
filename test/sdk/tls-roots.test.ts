import { X509Certificate } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { rootCertificates } from "node:tls";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { parseCertificate } from "../../hosts/moddable/tls/x509/certificate";
import { keyOf } from "../../hosts/moddable/tls/x509/signatures";
import { ESP32_C3_CREATION } from "../../simulator/engines/moddable/creation";
import { findSdk } from "../../simulator/engines/moddable/sdk";
import { issue, issueCa, issueLeaf, altNames, rsaKeys } from "../support/certificates";
import { assertRefused } from "../support/tls/behaviour";
import { HOST, longRsaChain } from "../support/tls/chains";
import { startTlsApp } from "../support/tls/on-mcsim";
import { primitives } from "../support/tls/on-node";
import { tlsServer } from "../support/tls/servers";

const DATA = "$(MODULES)/crypt/data";
const defaults: Record<string, string> = JSON.parse(
  readFileSync(join(__dirname, "../../hosts/moddable/tls/roots.json"), "utf8"),
).data;
const read = (path, format = "der") =>
  readFileSync(`${path.replace("$(MODULES)", join(findSdk().root, "modules"))}.${format}`);

async function visit(app, chain, roots?) {
  const server = await tlsServer(chain);
  return app.run({ port: server.port, host: HOST, expect: 1, roots }).finally(server.close);
}

/** Nobody here can sign for a public root. But a leaf that names one is refused in other words if the app has it. */
function claiming(path) {
  const name = Buffer.from(parseCertificate(read(path)).subject);
  return [issue({ name: "Leaf", issuer: { name, keys: rsaKeys() }, extensions: [altNames(HOST)] })];
}

const firstRandoms: string[] = [];

test("each default root is the one that its name says, and can be used", () => {
  for (const [name, path] of Object.entries(defaults)) {
    const subject = new X509Certificate(read(path)).subject.toLowerCase();
    for (const word of name.split("-").slice(1)) assert.ok(subject.includes(word), `${name} is ${subject}`);
    assert.equal(new X509Certificate(read(path.replace("/data/", "/data-pem/"), "pem")).raw, read(path), name);
    const root = parseCertificate(read(path));
    assert.equal([root.isCa, root.unknownCritical], [true, undefined], name);
    assert.not.throws(() => keyOf(primitives, root), name);
  }
});

test("an app trusts the default roots but one that it drops, and none of the SDK's other certificates", async () => {
  const app = await startTlsApp("default-roots", { data: { "*": `${DATA}/ca122`, "~": defaults["root-cfca-ev"] } });
  try {
    firstRandoms.push(await app.run({ random: 16 }));
    assert.equal(
      await app.run({ listRoots: true }),
      Object.keys(defaults)
        .filter((name) => name !== "root-cfca-ev")
        .map((name) => `${name}.der`)
        .sort(),
    );
    assertRefused(await visit(app, claiming(defaults["root-isrg-x1"])), /not signed by "ISRG Root X1"/);
    assertRefused(await visit(app, claiming(defaults["root-gts-r4"])), /not signed by "GTS Root R4"/);
    assertRefused(await visit(app, claiming(`${DATA}/ca122`)), /"DigiNotar Root CA", which is not a trusted root/);
  } finally {
    app.close();
  }
});

test("an app with an ESP32-C3's heap drops the default roots and names its own", async () => {
  const [home, last] = [issueCa("Home"), issueCa("Last")];
  const bundle = Buffer.concat([...rootCertificates.map((pem) => new X509Certificate(pem).raw), last.der]);
  const app = await startTlsApp("own-roots", {
    creation: ESP32_C3_CREATION,
    files: { "home-ca.pem": home.pem, "mozilla.der": bundle },
    data: {
      "~": `${DATA}/ca*`,
      "root-comodo-aaa": `${DATA}-pem/ca67`,
      "root-home": "./home-ca",
      "root-mozilla": "./mozilla",
    },
  });
  try {
    firstRandoms.push(await app.run({ random: 16 }));
    assert.equal(await app.run({ listRoots: true }), ["root-comodo-aaa.pem", "root-home.pem", "root-mozilla.der"]);
    assertRefused(await visit(app, claiming(`${DATA}/ca67`)), /not signed by "AAA Certificate Services"/);
    for (const root of [home, last]) assert.is((await visit(app, [issueLeaf(root, [HOST])])).received, 1);
    const { chain, roots } = longRsaChain();
    assert.is((await visit(app, chain, roots[0].pem)).received, 1);
  } finally {
    app.close();
  }
});

test("two machines do not start with the same random bytes", () => {
  assert.is(new Set(firstRandoms).size, 2);
});

test.run();
