import { execFileSync } from "node:child_process";
import { X509Certificate } from "node:crypto";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { rootCertificates } from "node:tls";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { ESP32_C3_CREATION } from "../../simulator/engines/moddable/creation";
import { findSdk } from "../../simulator/engines/moddable/sdk";
import { sourcePath } from "../../simulator/engines/sources";
import { issueCa, issueLeaf } from "../support/certificates";
import { scratchFolder } from "../support/loopback";
import { assertRefused } from "../support/tls/behaviour";
import { claiming, HOST } from "../support/tls/chains";
import { startTlsApp } from "../support/tls/on-mcsim";
import { tlsServer } from "../support/tls/servers";

const DATA = "$(MODULES)/crypt/data";
const [ISRG_X1, AAA, DIGINOTAR] = ["ca109", "ca67", "ca122"];
const claimingSdk = (name) => claiming(readFileSync(join(findSdk().root, `modules/crypt/data/${name}.der`)));

async function withApp(name, options, use) {
  const app = await startTlsApp(name, options);
  async function visit(leaf) {
    const server = await tlsServer([leaf]);
    return app.run({ port: server.port, host: HOST, expect: 1 }).finally(server.close);
  }
  await use(visit).finally(app.close);
}

test("an app trusts the system's roots, and none of the SDK's certificates that it includes", () =>
  withApp("default-roots", { data: { "*": `${DATA}/${DIGINOTAR}` } }, async (visit) => {
    assertRefused(await visit(claimingSdk(ISRG_X1)), /not signed by "ISRG Root X1"/);
    assertRefused(await visit(claimingSdk(DIGINOTAR)), /"DigiNotar Root CA", which is not a trusted root/);
  }));

for (const [name, how, drop] of [
  ["by-define", "with a define", { defines: { porthole: { default_roots: false } } }],
  ["by-exclusion", "by leaving out the SDK's certificates", { data: { "~": `${DATA}/ca*` } }],
] as const)
  test(`an app drops the default roots ${how}, and names its own`, () => {
    const [home, last] = [issueCa("Home"), issueCa("Last")];
    const others = rootCertificates
      .map((pem) => new X509Certificate(pem))
      .filter(({ subject }) => !/ISRG/.test(subject));
    const data = { "root-comodo-aaa": `${DATA}-pem/${AAA}`, "root-home": "./home-ca", "root-many": "./many" };
    const files = { "home-ca.pem": home.pem, "many.der": Buffer.concat([...others.map(({ raw }) => raw), last.der]) };
    const options = { ...drop, creation: ESP32_C3_CREATION, files, data: { ...drop["data"], ...data } };
    return withApp(name, options, async (visit) => {
      assertRefused(await visit(claimingSdk(ISRG_X1)), /"ISRG Root X1", which is not a trusted root/);
      assertRefused(await visit(claimingSdk(AAA)), /not signed by "AAA Certificate Services"/);
      for (const root of [home, last]) assert.is((await visit(issueLeaf(root, [HOST]))).received, 1);
    });
  });

test("without Mbed TLS an app builds and uses TCP, and https says what to install", async () => {
  const { MBEDTLS_PREFIX = "" } = process.env;
  process.env.MBEDTLS_PREFIX = scratchFolder();
  // The app takes its jobs over TCP.
  await withApp("tls", {}, async (visit) => {
    const { code, error, hint } = await visit(issueLeaf(undefined, [HOST]));
    assert.is(code, "TlsFailed");
    assert.match(`${error} ${hint}`, /Mbed TLS was not installed.*apt install libmbedtls-dev.*brew install mbedtls/);
  }).finally(() => (process.env.MBEDTLS_PREFIX = MBEDTLS_PREFIX));
});

/** The file that `mcconfig` writes under `name`, for an app with this manifest. */
function generated(name, platform, { include, ...rest }) {
  const folder = scratchFolder();
  const manifest = join(folder, "manifest.json");
  writeFileSync(
    manifest,
    JSON.stringify({ include: ["$(MODDABLE)/examples/manifest_base.json", ...include], ...rest }),
  );
  execFileSync(join(findSdk().tools, "mcconfig"), ["-p", platform, "-o", folder, manifest], { stdio: "pipe" });
  const path = readdirSync(folder, { recursive: true, encoding: "utf8" }).find((it) => it.endsWith(name));
  return readFileSync(join(folder, path), "utf8");
}

/** The name and source of each resource. */
const dataOf = (...include) =>
  generated("makefile", "esp32", { include })
    .match(/^\$\((DATA|RESOURCES)_DIR\)\/\S+: .*/gm)
    .sort();

test("a board's and an app's own ESP-IDF settings stay", () => {
  const [include, SDKCONFIGPATH] = [[sourcePath("manifest.json")], scratchFolder()];
  const board = (include) => generated("sdkconfig.mc", "esp32/xiao_esp32s3", { include });
  assert.is(board(include), board([]));
  writeFileSync(join(SDKCONFIGPATH, "sdkconfig.defaults"), "CONFIG_OURS=y\n");
  assert.match(generated("sdkconfig.mc", "esp32/nodemcu", { include, build: { SDKCONFIGPATH } }), "CONFIG_OURS=y");
});

test("beside the SDK's chatAudioIO, in either order, that module has the certificates that it has alone", () => {
  const [ours, theirs] = [sourcePath("manifest.json"), "$(MODULES)/network/services/chatAudioIO/manifest.json"];
  const alone = dataOf(theirs);
  assert.match(alone.join(), /ca109\.der/);
  assert.equal(dataOf(ours, theirs), alone);
  assert.equal(dataOf(theirs, ours), alone);
});

test.run();
