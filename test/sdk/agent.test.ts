// The example agent in mcsim, with an ESP32-C3's memory, against a scripted https endpoint.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { cacheFolder, digest } from "../../simulator/engines/cache";
import { buildApp } from "../../simulator/engines/moddable/build";
import { runMcsim } from "../../simulator/engines/moddable/mcsim";
import { sourcePath } from "../../simulator/engines/sources";
import { issueCa, issueLeaf } from "../support/certificates";
import { assertErrandRan, calling, CREDENTIAL, errand, scriptedLlm } from "../support/scripted-llm";

const root = issueCa("Test root");
let llm;
let binary;

function provision(home) {
  const nvs = join(home, ".porthole-mcsim/nvs");
  mkdirSync(nvs, { recursive: true });
  writeFileSync(join(nvs, "app.http_allowlist"), "127.0.0.1");
  writeFileSync(join(nvs, "app.http_cred_0"), CREDENTIAL);
  writeFileSync(join(nvs, "app.tls_ca"), root.pem);
}

/** Gives the app's last line. */
async function runWith(script) {
  llm.script = script;
  llm.turns.length = llm.requests.length = 0;
  const until = (line) => /^(answer|error): ./.test(line);
  const { lines, abort, timedOut } = await runMcsim(binary, { furnish: provision, until, timeoutMs: 120_000 });
  assert.equal({ abort, timedOut }, { abort: undefined, timedOut: false });
  return lines.at(-1);
}

test.before(async () => {
  const { pem, keyPem } = issueLeaf(root, ["127.0.0.1"]);
  llm = await scriptedLlm({ cert: pem, key: keyPem });
  const include = sourcePath("examples/agent/manifest.json");
  const manifest = join(cacheFolder("generated", digest(include), "agent"), "manifest.json");
  writeFileSync(
    manifest,
    JSON.stringify({
      include: [include, sourcePath("hosts/moddable/desktop/esp32c3.json")],
      config: { endpoint: llm.endpoint },
    }),
  );
  const build = await buildApp({ manifest });
  assert.equal(build.warnings, []);
  binary = build.binary;
});
test.after(() => llm.close());

test("the agent runs tool calls until the model answers, and the model's calls never get its key", async () => {
  assert.is(await runWith(errand), "answer: It is 21 degrees.");
  assertErrandRan(llm);
});

test("the largest bodies, of the characters that JSON makes longest, on every turn do not abort it", async () => {
  const greedy = (_, url) =>
    calling(...["/controls", "/quotes", "/long"].map((path) => ({ url: url(path), max_body_bytes: 65535 })));
  assert.is(await runWith((turn, url) => (turn < 3 ? greedy(turn, url) : { content: "Done." })), "answer: Done.");
  assert.equal(
    llm.results().map(({ body, next_offset }) => body.length === next_offset && next_offset > 16_384),
    Array(6).fill(true),
  );
});

test("a model that writes more than the device can hold is stopped with a reason", async () => {
  const wordy = (size) => () => calling({ url: "http://evil.test/", method: "POST", body: "x".repeat(size) });
  assert.match(await runWith(wordy(7000)), /^error: No answer came/);
  assert.match(llm.results()[0].error, /over this device's limit of 6144 bytes/);
  assert.match(await runWith(wordy(120_000)), /^error: The model's reply does not fit in memory/);
});

test.run();
