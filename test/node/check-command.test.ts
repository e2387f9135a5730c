// `porthole check`, on virtual devices and on consoles behind a loopback port. test/chip/port.test.ts has the chip.
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { createNodePorts } from "../../hosts/node/host";
import { memorySettings } from "../../hosts/node/settings";
import { Failure } from "../../modules/base/failure";
import { Console } from "../../modules/console/console";
import { registerHttpRequestGroup } from "../../modules/groups/cap_http_request";
import { registerWebFetchGroup } from "../../modules/groups/cap_web_fetch";
import { Porthole } from "../../modules/porthole";
import { startDevice } from "../../simulator/start-device";
import { reply } from "../support/bytes";
import { issueCa, issueLeaf } from "../support/certificates";
import { runCli } from "../support/cli";
import { assertHas } from "../support/fake-device";
import { findingsIn } from "../support/findings";
import { loopbackServer, scratchFolder } from "../support/loopback";
import { damagedSample, imageOf } from "./nvs/support";

const SECRET = "s3cret-s3cret";
const root = issueCa("Check Root");
const leaf = issueLeaf(root, ["a.test", "b.test"]);
const cleanUp = [];

test.after.each(async () => {
  for (const action of cleanUp.splice(0)) await action();
});

function deviceWith(keys = {}) {
  const folder = scratchFolder();
  writeFileSync(join(folder, "nvs.bin"), imageOf({ http_allowlist: "a.test,127.0.0.1", ...keys }));
  return folder;
}

async function check(...args) {
  const outcome = await runCli(["check", ...args]);
  return { ...outcome, ...findingsIn(outcome.stdout) };
}

const checkKeys = (keys, ...args) => check("--device", deviceWith(keys), ...args);

const redirect = (location) => `HTTP/1.1 302 Found\r\nLocation: ${location}\r\nContent-Length: 0\r\n\r\n`;

/** `/NNN` answers with that status, `/to/URL` redirects, and `/loop` does so for ever. */
async function server(tls?) {
  const started = await loopbackServer(({ target }, socket) => {
    if (target === "/loop") return redirect("/loop");
    if (target === "/drop") return void socket.destroy();
    if (target.startsWith("/to/")) return redirect(target.slice(4));
    return /^\/\d+$/.test(target) ? `HTTP/1.1 ${target.slice(1)} No\r\nContent-Length: 0\r\n\r\n` : reply(SECRET);
  }, tls);
  cleanUp.push(started.close);
  return started;
}

/** The options that lead `a.test` and `b.test` to a new https server. */
async function secureServer() {
  const { port } = await server({ cert: leaf.pem, key: leaf.keyPem });
  return ["a", "b"].map((name) => `--resolve=${name}.test:443=127.0.0.1:${port}`);
}

/** Gives the `--port` of a loopback listener whose connection goes to `accept`. */
async function portTo(accept) {
  const listener = createServer((socket) => accept(socket.on("error", () => {}))).listen(0, "127.0.0.1");
  await once(listener, "listening");
  cleanUp.push(() => listener.close());
  return `--port=tcp://127.0.0.1:${listener.address().port}`;
}

/** A console with these commands beside its own, whose `help` leaves out those that are `lacking`. */
function boardWith(commands, { lacking = [], ports = {} } = {}) {
  const host = createNodePorts({ settings: memorySettings(), filesRoot: scratchFolder() });
  const porthole = new Porthole({ ports: { ...host, ...ports } });
  porthole.setAllowlist("a.test,127.0.0.1");
  registerHttpRequestGroup(porthole);
  cleanUp.push(() => porthole.close());
  return portTo((socket) => {
    const help = () => ({ commands: console.commandNames.filter((name) => !lacking.includes(name)) });
    const console = new Console({ porthole, commands: { help, ...commands }, write: (it) => void socket.write(it) });
    socket.on("data", (bytes) => console.receive(bytes));
  });
}

function healthy() {
  return {
    version: "0.3.0",
    uptime_ms: 60_000,
    heap: { free_bytes: 28_000, free_slots: 3000, system_free_bytes: 90_000 },
    memory: { budget_bytes: 70_000, used_bytes: 0 },
    wifi: { state: "up", ssid: "Home", address: "192.168.4.2", rssi: -50 },
    clock: { set: true, time: new Date().toISOString() },
    storage: { ready: true, free_bytes: 1_000_000 },
  };
}

const checkStatus = async (status, ...args) =>
  check(await boardWith({ status: () => ({ ...healthy(), ...status }) }), ...args);

function contentsOf(folder) {
  const paths = readdirSync(folder, { recursive: true }).map((name) => join(folder, name));
  return paths.sort().map((path) => [path, statSync(path).isFile() && readFileSync(path, "hex")]);
}

test("a sound device passes each test, and nothing is stored, sent or shown of its secrets", async () => {
  const { port, sockets } = await server();
  const folder = deviceWith({
    http_limits: "calls=5 writes=0",
    http_cred_0: `host=a.test oauth=https://a.test/token client_id=me secret=${SECRET}`,
    tls_ca: root.pem,
    tls_pins: `b.test=${"ab".repeat(32)}`,
    wifi_password: SECRET,
  });
  for (const name of ["flash", "audit"]) mkdirSync(join(folder, name));
  writeFileSync(join(folder, "flash/notes.txt"), "mine");
  const before = contentsOf(folder);
  const { status, verdicts, stdout, stderr } = await check("--device", folder, `--resolve=a.test=127.0.0.1:${port}`);
  const tests = ["device", "storage", "free space", "writing", "allowlist", "blocklist", "app_hosts", "limits"];
  tests.push("credentials", "pins", "roots", "memory", "Wi-Fi", "clock");
  assert.equal(
    verdicts.filter((it) => it !== "ok fleet"),
    tests.map((name) => `ok ${name}`),
  );
  assert.equal([status, stderr, sockets.length, contentsOf(folder)], [0, "", 0, before]);
  assert.match(stdout, /\n\nAll is well\.\n$/);
  assert.not.match(stdout, SECRET);
});

test("an empty allowlist is said, and the advice mends it", async () => {
  const folder = deviceWith({ http_allowlist: "" });
  const { status, lines } = await check("--device", folder);
  assert.is(status, 0);
  const [, line, command] = /^note .*empty.*type `(.*)` in `porthole (.*)`/.exec(lines.allowlist);
  await runCli(command.split(" "), { stdin: line });
  assert.match((await check("--device", folder)).lines.allowlist, /^ok It has 1 entry/);
});

test("a setting that is wrong fails its own test alone, and says what to do", async () => {
  const expired = issueCa("Old Root", { from: -20, until: -10 });
  for (const [keys, name, line] of [
    [{ http_allowlist: "a.test,b.*" }, "allowlist", /"b\.\*".*allowlist remove ENTRY/],
    [{ http_allowlist: "a.test,".repeat(50) }, "allowlist", /350 characters.*allowlist set/],
    [{ http_blocklist: "b.*" }, "blocklist", /every request is refused.*blocklist remove/],
    [{ http_app_hosts: "b:x" }, "app_hosts", /"b:x".*app_hosts remove/],
    [{ http_limits: "cals=5" }, "limits", /"cals=5" is not a limit.*limits set/],
    [{ http_cred_3: `host=* secret=${SECRET}` }, "credentials", /credentials remove http_cred_3/],
    [{ http_cred_0: SECRET }, "credentials", /http_cred_0 is never sent/],
    [{ tls_pins: "a.test=12" }, "pins", /64 hex digits.*nvs set .*nvs\.bin --unset tls_pins/],
    [{ tls_ca: leaf.keyPem }, "roots", /not one.*--ca FILE/],
    [{ tls_ca: root.pem + expired.pem }, "roots", /Old Root" is valid only from/],
  ]) {
    const { status, failures, lines, stdout } = await checkKeys(keys);
    assert.equal([status, failures], [1, [name]]);
    assert.match(lines[name], line);
    assert.not.match(stdout, /s3cret|PRIVATE/);
  }
});

test("a limit that is used up is said", async () => {
  const [folder, url] = [deviceWith({ http_limits: "calls=1" }), (await server()).url()];
  assertHas(await check("--device", folder, url), { status: 0 });
  const { lines } = await check("--device", folder, url);
  assertHas(lines, { limits: /^note The limit calls=1 is used up/, policy: /^FAIL .*calls=1/ });
});

test("a full flash fails, and the test leaves no file", async () => {
  const folder = deviceWith();
  const { failures, lines } = await check("--device", folder, "--flash-size=1K");
  assert.equal([failures, readdirSync(join(folder, "flash"))], [["free space", "writing"], []]);
  assert.match(lines.writing, /--flash-size/);
});

test("a damaged nvs.bin is one failure, and is left as it is", async () => {
  for (const [bytes, advice] of [
    [damagedSample(), /--salvage/],
    [Buffer.from("not an image"), /Move nvs\.bin/],
    [Buffer.alloc(0), /Move nvs\.bin/],
  ]) {
    const path = join(scratchFolder(), "nvs.bin");
    writeFileSync(path, bytes);
    const { status, failures, lines } = await check("--device", join(path, ".."));
    assert.equal([status, failures, readFileSync(path)], [1, ["settings"], bytes]);
    assert.match(lines.settings, advice);
  }
});

test("a folder that holds no device fails, and none is made", async () => {
  const empty = scratchFolder();
  const missing = join(empty, "typo");
  assertHas(await check("--device", missing), { status: 1, verdicts: ["FAIL device"], stdout: /no such folder/ });
  assertHas(await check("--device", empty), { status: 1, verdicts: ["FAIL device"], stdout: /no nvs\.bin/ });
  assert.equal([existsSync(missing), readdirSync(empty)], [false, []]);
});

test("each step of a request has its line, and no path, query or body is shown", async () => {
  const url = `a.test/to/https://b.test/${SECRET}?key=${SECRET}`;
  const keys = { tls_ca: root.pem, http_allowlist: "a.test,b.test" };
  const { status, verdicts, lines, stdout, stderr } = await checkKeys(keys, url, ...(await secureServer()));
  assert.equal(
    [status, verdicts.slice(-7)],
    [0, ["policy", "name", "address", "connection", "TLS", "redirects", "reply"].map((name) => `ok ${name}`)],
  );
  assertHas(lines, { redirects: /They lead to https:\/\/b\.test\.$/, reply: /status 200/ });
  assert.match(stderr, /https:\/\/ is assumed/);
  assert.not.match(stdout, SECRET);
});

test("the step that fails is named, and is the last", async () => {
  const [plain, secure, closed] = [await server(), await secureServer(), await server()];
  closed.close();
  const notTls = createServer((socket) => socket.on("error", () => {}).end("HTTP/1.1 400 No\r\n\r\n"));
  await once(notTls.listen(0, "127.0.0.1"), "listening");
  cleanUp.push(() => notTls.close());
  const token = `host=a.test oauth=https://c.test/token client_id=me secret=${SECRET}`;
  for (const [url, name, line, keys] of [
    ["https://b.test/", "policy", /not allowed.*allowlist add b\.test/],
    ["https://b.test/", "policy", /app's own requests may go there/, { http_app_hosts: "b.test" }],
    ["https://a.test/", "policy", /blocklist remove a\.test/, { http_blocklist: "a.test" }],
    [closed.url(), "connection", /Could not connect.*server is running/],
    ["https://a.test/", "TLS", /root is unknown.*--ca FILE.*--pin a\.test=SHA256/],
    ["https://a.test/", "TLS", /pinned.*new certificate/, { tls_pins: `a.test=${"ab".repeat(32)}` }],
    [`127.0.0.1:${notTls.address().port}`, "TLS", /not TLS.*http:\/\//],
    ["https://a.test/", "request", /could not sign in.*app_hosts add HOST/, { http_cred_0: token }],
    [plain.url("/to/https://b.test/"), "redirects", /to https:\/\/b\.test, where the policy step.*add b\.test/],
    [plain.url("/to/https://a.test/"), "redirects", /where the TLS step fails/],
    [plain.url("/loop"), "redirects", /over 10 redirects/],
    [plain.url("/drop"), "reply", /closed before a reply/],
    [plain.url("/401"), "reply", /status 401.*credentials add/],
    [plain.url("/404"), "reply", /status 404.*path/],
    [plain.url("/503"), "reply", /status 503.*later/],
  ]) {
    const { status, failures, verdicts, lines, stdout } = await checkKeys(keys, url, ...secure);
    assert.equal([status, failures, verdicts.at(-1)], [1, [name], `FAIL ${name}`], stdout);
    assert.match(lines[name], line, stdout);
  }
});

test("a name that does not resolve, or resolves to a private address, fails at that step", async () => {
  const connect = () => assert.unreachable("Nothing may be dialled.");
  const resolving = async (...addresses) =>
    check(await boardWith({}, { ports: { connect, resolve: async () => addresses } }), "a.test");
  assertHas(await resolving(), { failures: ["name"], stdout: /did not resolve[^]*spelling/ });
  assertHas(await resolving("10.0.0.5"), { failures: ["address"], stdout: /ok +name[^]*allowlist add 10\.0\.0\.5/ });
});

test("where the allowlist is bad, the advice is to mend it before a host is added", async () => {
  assertHas((await checkKeys({ http_allowlist: "a.*" }, "b.test", ...(await secureServer()))).lines, {
    policy: /^FAIL .*mended first/,
  });
});

test("a connection that was never tried is not called good", async () => {
  const { lines } = await checkKeys({ tls_pins: "bad" }, "a.test", ...(await secureServer()));
  assertHas(lines, { connection: /^skip/, TLS: /^FAIL .*tls_pins/ });
});

test("a URL that cannot be read is a mistake in the command, and is not repeated", async () => {
  for (const url of ["", `ftp://a.test/${SECRET}`, `https://me:${SECRET}@a.test/`, "a b", "a.test:99999"]) {
    const { status, stdout, stderr } = await checkKeys({}, url);
    assert.equal([status, stdout, stderr.includes(SECRET)], [2, "", false], url);
  }
});

test("what a board's status says is wrong fails that test alone", async () => {
  const { heap } = healthy();
  for (const [status, name, line] of [
    [{ storage: { ready: false, problem: "It is damaged." } }, "storage", /does not mount\. It is damaged/],
    [{ heap: { ...heap, free_slots: 100 } }, "memory", /100 slots/],
    [{ heap: { ...heap, system_free_bytes: 4096 } }, "memory", /4 KB/],
    [{ wifi: { state: "unconfigured" }, clock: { set: false } }, "Wi-Fi", /wifi \{"ssid"/],
    [{ wifi: { state: "waiting", ssid: "Home", problem: "Refused." } }, "Wi-Fi", /not on "Home"\. Refused/],
    [{ clock: { set: false, problem: "No answer." } }, "clock", /No answer.*provision --port .* --ntp-server/],
    [{ clock: { set: true, time: "2024-01-01T00:00:00.000Z" } }, "clock", /2024-01-01.*this computer/],
  ]) {
    const { failures, lines } = await checkStatus(status);
    assert.equal(failures, [name]);
    assert.match(lines[name], line);
  }
});

test("a fleet's last sync is reported, without the path of its URL", async () => {
  const url = `https://fleet.test/${SECRET}`;
  for (const [fleet, line] of [
    [{ state: "unconfigured" }, /^ok .*no fleet/],
    [{ state: "waiting", url, serial: null }, /^note .*yet.*fleet sync/],
    [{ state: "unchanged", url, serial: 7 }, /^ok .*serial 7 from https:\/\/fleet\.test\.$/],
    [{ state: "refused", url, serial: 7, problem: "It is forged." }, /^FAIL .*forged.*higher serial/],
    [{ state: "failed", url, problem: "Status 404." }, /^FAIL .*404.*fleet_url/],
  ]) {
    const { lines, stdout } = await checkStatus({ fleet });
    assert.match(lines.fleet, line);
    assert.not.match(stdout, SECRET);
  }
});

test("a brownout and a weak signal are said, and do not fail", async () => {
  const { status, lines } = await checkStatus({ last_reset: "brownout", wifi: { ...healthy().wifi, rssi: -88 } });
  assertHas({ status, ...lines }, { status: 0, device: /^note .*voltage/, "Wi-Fi": /^note .*weak/ });
});

test("a board that is joining is waited for, but not for ever, and no request is sent without Wi-Fi", async () => {
  const { url, sockets } = await server();
  function joining(joinsAtMs) {
    let uptime_ms = 0;
    const early = { wifi: { state: "joining", ssid: "Home" }, clock: { set: false } };
    return boardWith({
      status: () => ({ ...healthy(), ...(uptime_ms < joinsAtMs && early), uptime_ms: (uptime_ms += 8000) }),
    });
  }
  assertHas(await check(await joining(20_000)), { status: 0, stderr: /Waiting for Wi-Fi/ });
  const { failures, lines } = await check(await joining(Infinity), url());
  assert.equal([failures, sockets.length], [["Wi-Fi"], 0]);
  assertHas(lines, { "Wi-Fi": /still joining "Home"/, clock: /^skip/, policy: /^ok/, request: /^skip/ });
});

test("firmware with 0.2.0's status and commands is checked as far as it can be, with advice that it can follow", async () => {
  const status = () => ({ ...healthy(), version: undefined, storage: { ready: true } });
  const port = await boardWith({ status }, { lacking: ["app_hosts", "pins", "roots", "test_storage"] });
  const { status: exit, lines, stdout } = await check(port, (await server()).url());
  assertHas({ exit, ...lines }, { exit: 0, "free space": /^skip/, writing: /^skip .*too old/, reply: /^ok/ });
  assert.match(stdout, /No test failed\. \d+ were skipped/);
  assert.match((await check(port, "b.test")).lines.policy, /provision --port \S+ --add-allow b\.test/);
});

test("an app that lacks parts has their tests skipped, and its URL is fetched with the tool that it has", async () => {
  const { url } = await server();
  const appWith = (...parts) =>
    portTo((socket) => {
      const device = startDevice({ parts }, { folder: deviceWith(), input: socket, output: socket });
      cleanUp.push(() => device.close());
    });
  const reader = await appWith(registerWebFetchGroup);
  const { status, lines } = await check(reader, url());
  assertHas({ status, ...lines }, { status: 0, limits: /^skip/, credentials: /^skip/, writing: /^ok/, reply: /200/ });
  assertHas(await check(reader, url("/404")), { failures: ["reply"], stdout: /status 404/ });
  assertHas(await check(await appWith(), url()), { failures: ["request"], stdout: /no tool/ });
});

test("a command that is refused as Busy is sent again", async () => {
  let tries = 0;
  function limits() {
    if (!tries++) throw new Failure("Busy", "No memory.", "Wait.", true);
    return { limits: [] };
  }
  assertHas((await check(await boardWith({ limits }))).lines, { limits: /^ok/ });
});

test("a board that is absent, or goes away, fails with a line", async () => {
  assertHas(await check("--port", join(scratchFolder(), "tty")), { status: 1, stdout: /^FAIL +device .*not exist/ });
  const port = await portTo((socket) => socket.once("data", () => socket.destroy()));
  assertHas(await check(port), { status: 1, stdout: /^FAIL +device .*was closed/ });
});

test("a device's text cannot move the cursor or forge a line", async () => {
  const ssid = "\x1b[2J\x9b\r\nFAIL  forged       text";
  const { stdout, failures } = await checkStatus({ version: ssid, wifi: { state: "up", ssid } });
  assert.not.match(stdout, /[\x1b\x9b\r]/);
  assert.equal(failures, []);
});

test.run();
