// What a user stored with a release opens whole in every later one. Never change these expectations to suit the code.
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import {
  createNodePorts,
  History,
  memorySettings,
  nvsSettings,
  openai,
  Porthole,
  useAuditLog,
  useLimits,
} from "../../hosts/node/index";
import { registerHttpRequestGroup } from "../../modules/index";
import { reply } from "../support/bytes";
import { runCli } from "../support/cli";
import { assertHas } from "../support/fake-device";
import { APIS } from "../modules/providers/streams";
import { checkedResults, messagesOf } from "../modules/providers/support";
import { loopbackServer, scratchFolder } from "../support/loopback";

const released = (path, version = "0.1.0") => join(__dirname, "../fixtures/released", version, path);
const releasedJson = (path, version?) => JSON.parse(readFileSync(released(path, version), "utf8"));
const KEYS = releasedJson("keys.json");
const APP = releasedJson("app-state.json", "0.2.0");

function copyOfDevice(name = "device", version?) {
  const folder = scratchFolder();
  cpSync(released(name, version), folder, { recursive: true });
  return folder;
}

async function printed(args, stdin?) {
  const { stdout, stderr } = await runCli(args, { stdin });
  assert.is(stderr, "");
  return JSON.parse(stdout);
}

test("every key keeps its value through a boot, and through an edit of another", async () => {
  const device = copyOfDevice();
  const image = join(device, "nvs.bin");
  await printed(["policy", "--device", device, "--json"]);
  assert.equal(await printed(["nvs", "dump", image, "--json"]), KEYS);

  await runCli(["nvs", "set", image, "--ntp-server", "ntp.example.com"]);
  assert.equal(await printed(["nvs", "dump", image, "--json"]), {
    ...KEYS,
    app: { ...KEYS.app, ntp_server: { type: "string", value: "ntp.example.com" } },
  });
});

test("a boot keeps the saved files, and clears what a power cut left", async () => {
  const device = copyOfDevice();
  const flash = join(device, "flash");
  assert.is(readdirSync(flash).length, 3);
  await printed(["policy", "--device", device, "--json"]);
  assert.equal(readdirSync(flash).sort(), ["data.bin", "notes"]);
  assert.is(readFileSync(join(flash, "notes/greeting.txt"), "utf8"), "Grüße, 世界\n");
  assert.equal(readFileSync(join(flash, "data.bin")), Buffer.from(Array.from({ length: 1000 }, (_, at) => at % 251)));

  const input = JSON.stringify({ url: "http://127.0.0.1/", path: "notes/greeting.txt" });
  assertHas(await printed(["call", "download", input, "--device", device]), { code: "DestinationExists" });
});

test("the stored lists allow and refuse what they did", async () => {
  const device = copyOfDevice();
  for (const [url, allowed] of [
    ["https://www.example.com/", true],
    ["https://www.example.com/admin/users", false],
    ["https://ads.example.com/", false],
    ["https://exact.example.org/", true],
    ["https://sub.exact.example.org/", false],
    ["https://docs.example.net/v1/a", true],
    ["https://docs.example.net/v2/a", false],
    ["http://hub.local:8123/", true],
    ["http://hub.local/", false],
    ["http://192.168.1.7/", true],
    ["http://192.168.2.7/", false],
  ]) {
    assertHas(await printed(["policy", "--device", device, "--json", "--check", url]), { allowed }, url);
  }
});

test("the stored root is trusted, and each credential goes to its own host in its own way", async () => {
  const pem = readFileSync(released("server.pem"));
  const server = await loopbackServer(() => reply("ok"), { key: pem, cert: pem });
  const device = copyOfDevice();
  try {
    for (const [host, expected] of [
      ["api.example.com", ["/", "Bearer made-up-bearer", undefined]],
      ["maps.example.com", ["/?appid=made-up-query", undefined, undefined]],
      ["home.example.com", ["/", undefined, "made-up-header"]],
      ["llm.example.com", ["/", undefined, undefined]],
    ]) {
      const input = JSON.stringify({ url: server.url("/", host) });
      const result = await printed(["call", "http_request", input, "--device", device, `--resolve=${host}=127.0.0.1`]);
      assertHas(result, { status: 200, body: "ok" }, host);
      const { target, headers } = server.requests.at(-1);
      assert.equal([target, headers.authorization, headers["x-api-key"]], expected);
    }
  } finally {
    server.close();
  }
  const { result } = await printed(["console", "--device", device], '{"command": "credentials"}\n');
  assertHas(result.credentials[2], { key: "http_cred_2", host: "llm.example.com", app: "agent" });
});

test("the policy file gives the policy that it did, in each phase", async () => {
  const options = ["--device", copyOfDevice(), "--policy", released("policy.json")];
  assertHas(await printed(["policy", "--json", ...options]), {
    phase: "run",
    allowed: ["*.example.com", "exact.example.org"],
    blocked: ["*.ads.example.com", "https://www.example.com/admin/", "maps.example.com", "home.example.com:443"],
    dropped: [{ layer: "#1 layer", entry: "unlisted.example" }],
    problems: [],
  });

  const hosts = ["api.example.com", "www.example.com", "home.example.com"];
  for (const [phase, expected] of [
    ["baseline", [false, false, false]],
    ["run", [true, true, false]],
    ["evaluation", [true, false, false]],
  ]) {
    const script = [`phase set ${phase}`, ...hosts.map((host) => `policy check https://${host}/`)].join("\n");
    const { stdout } = await runCli(["console", ...options], { stdin: script });
    const [, ...decisions] = stdout.trim().split("\n");
    assert.equal([phase, decisions.map((line) => JSON.parse(line).result.allowed)], [phase, expected]);
  }
});

/** An app on a copy of what 0.2.0 stored, a minute later. */
function reopenApp() {
  const folder = copyOfDevice("app", "0.2.0");
  const ports = createNodePorts({ settings: nvsSettings(join(folder, "nvs.bin")), filesRoot: join(folder, "flash") });
  const porthole = new Porthole({ ports: { ...ports, now: () => APP.now + 60_000 } });
  registerHttpRequestGroup(porthole);
  return porthole;
}

test("the audit log of 0.2.0 reads as it did, and goes on from its last entry", async () => {
  const porthole = reopenApp();
  const log = useAuditLog(porthole);
  await porthole.registry.call("http_request", { url: "http://later.test/" });
  const entries = [];
  for (let page; (page = log.read(entries.length).entries).length;) entries.push(...page);
  assertHas(entries.pop(), { serial: APP.audit.length, host: "later.test" });
  assert.equal(entries, APP.audit);

  const device = copyOfDevice("device", "0.2.0");
  const expected = releasedJson("device-audit.json", "0.2.0");
  assert.equal(await printed(["audit", "--device", device, "--format", "json"]), expected);
});

test("the history of 0.2.0 is sent as it was, with a new turn after it", () => {
  const history = new History(reopenApp(), openai);
  history.begin("And now?");
  history.commit();
  const body = history.request({ model: "m" });
  const [bytes, reader] = [Buffer.alloc(body.length), body.open()];
  for (let at = 0, count; (count = reader.read(bytes.subarray(at)));) at += count;
  reader.close();
  const messages = [...APP.request.messages, { role: "user", content: "And now?" }];
  assert.equal(JSON.parse(bytes.toString()), { model: "m", messages });
});

test("each API's history of 0.2.0 keeps its words, calls and results, loses its thinking, and can be shortened", () => {
  const filesRoot = copyOfDevice("histories", "0.2.0");
  const porthole = new Porthole({ ports: createNodePorts({ settings: memorySettings(), filesRoot }) });
  for (const { provider } of APIS) {
    for (const [maxBytes, result] of [
      [65_536, /(a page ){80}/],
      [1200, /removed to save room/],
    ]) {
      const history = new History(porthole, provider, { maxBytes });
      history.begin("And now?");
      const messages = messagesOf(history, provider);
      history.abandon();
      assert.match(JSON.stringify(messages), /Hello.*look.*a\.test\/1.*a\.test\/2.*And now/);
      assert.not.match(JSON.stringify(messages), /Hm, so|c2ln|Cut short/);
      assert.equal(
        checkedResults(provider, messages).map((it) => result.test(it)),
        [true, true],
      );
    }
  }
});

test("what the device and a layer had used of their limits in 0.2.0 stays used", async () => {
  const porthole = reopenApp();
  const limits = useLimits(porthole);
  const layer = porthole.policy.device.child("guest", { limits: { calls: 3, per_seconds: 3600 } });
  assert.equal(
    limits.usage(layer).map(({ resets_in_ms, ...usage }) => usage),
    APP.usage,
  );
  const result = await porthole.registry.call("http_request", { url: "http://127.0.0.1:1/" }, { layer });
  assertHas(result, { code: "RateLimited", error: /guest layer/ });
  await porthole.close();
});

test.run();
