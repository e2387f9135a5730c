// What `porthole --engine NAME` must do on each XS engine, checked through the command.
import * as fs from "node:fs";
import { join } from "node:path";
import * as assert from "uvu/assert";
import { Session } from "../../simulator/session";
import { patternBytes, reply, sameBytes } from "../support/bytes";
import { issueCa, issueLeaf } from "../support/certificates";
import { runCli } from "../support/cli";
import { assertHas } from "../support/fake-device";
import { loopbackServer, scratchFolder } from "../support/loopback";

const FILE = patternBytes(100_000);
const ALLOW = ["--allow", "127.0.0.1"];

function serve({ target, headers }, socket) {
  if (target === "/stalls") return void socket.write(reply(FILE).subarray(0, 2000));
  return target === "/file" ? reply(FILE) : reply(`héllo 😀 ${headers.host.split(":")[0]}`);
}

export function declareEngineChecks(test, engine) {
  let server, folder;
  test.before.each(async () => void ([server, folder] = [await loopbackServer(serve), scratchFolder()]));
  test.after.each(() => server.close());

  const run = (input, ...options) =>
    runCli(["call", "http_request", JSON.stringify(input), "--engine", engine, "--device", folder, ...options]);
  async function call(input, ...options) {
    const { status, stdout, stderr } = await run(input, ...options);
    assert.ok(stdout, stderr);
    return { exit: status, ...JSON.parse(stdout) };
  }
  const flash = () => fs.readdirSync(join(folder, "flash"), { recursive: true });
  function fileWith(text) {
    const path = join(scratchFolder(), "file");
    fs.writeFileSync(path, text);
    return path;
  }

  test("a call is refused before the server hears of it, and passes with --allow", async () => {
    assertHas(await call({ url: server.url() }), { exit: 1, code: "DomainNotAllowed" });
    assert.is(server.sockets.length, 0);
    assertHas(await call({ url: server.url() }, ...ALLOW), { exit: 0, status: 200, body: "héllo 😀 127.0.0.1" });
  });

  test("an allowlist that the device stores is in nvs.bin, and holds in the next run", async () => {
    const session = await Session.start({ folder, engine });
    await session.request({ command: "allowlist", set: "127.0.0.1" });
    await session.close();
    const { stdout } = await runCli(["nvs", "dump", join(folder, "nvs.bin"), "--json"]);
    assert.is(JSON.parse(stdout).app.http_allowlist.value, "127.0.0.1");
    assertHas(await call({ url: server.url() }), { status: 200 });
  });

  test("save_path writes into the device's flash folder", async () => {
    assertHas(await call({ url: server.url("/file"), save_path: "a/b.bin" }, ...ALLOW), { saved_bytes: FILE.length });
    assert.ok(sameBytes(fs.readFileSync(join(folder, "flash/a/b.bin")), FILE));
  });

  test("a file that --flash-size has no room for leaves nothing behind, with or without a declared length", async () => {
    const unsized = await loopbackServer((_, socket) => void socket.end(`HTTP/1.1 200 OK\r\n\r\n${"x".repeat(9000)}`));
    for (const url of [server.url("/file"), unsized.url()]) {
      assertHas(await call({ url, save_path: "b.bin" }, ...ALLOW, "--flash-size", "8192"), { code: "NoSpace" });
      assert.equal(flash(), []);
    }
    unsized.close();
  });

  test("a link in the flash folder does not lead a file out of it", async () => {
    const outside = scratchFolder();
    fs.mkdirSync(join(folder, "flash"));
    fs.symlinkSync(outside, join(folder, "flash/out"));
    assertHas(await call({ url: server.url(), save_path: "out/b.txt" }, ...ALLOW), { code: "PathOutOfScope" });
    assert.equal(fs.readdirSync(outside), []);
  });

  test("stopping in the middle of a download leaves no temporary file", async () => {
    const session = await Session.start({ folder, engine, allow: "127.0.0.1" });
    const input = { url: server.url("/stalls"), save_path: "b.bin" };
    await new Promise((onEvent) =>
      session.request({ tool: "http_request", input, progress: true }, { onEvent }).catch(onEvent),
    );
    assert.is(flash().length, 1);
    await session.close();
    assert.equal(flash(), []);
  });

  test("--policy narrows the allowlist", async () => {
    const policy = fileWith('{"layers": [{"blocked": ["127.0.0.1"]}]}');
    assertHas(await call({ url: server.url() }, ...ALLOW, "--policy", policy), { exit: 1, error: /blocked by/ });
  });

  test("a policy that the app refuses is wrong usage, named", async () => {
    const { status, stderr } = await run({ url: server.url() }, "--policy", fileWith('{"layer": []}'));
    assert.is(status, 2);
    assert.match(stderr, '"layer"');
  });

  test("--resolve sends a name to a stand-in's port with no word of it in the policy, and --ca makes its root trusted", async () => {
    const root = issueCa("Test root");
    const leaf = issueLeaf(root, ["api.test"]);
    const secure = await loopbackServer(serve, { key: leaf.keyPem, cert: leaf.pem });
    const input = { url: "https://api.test/" };
    const options = ["--allow", "api.test", "--resolve", `api.test:443=127.0.0.1:${secure.port}`];
    assertHas(await call(input, ...options), { code: "TlsFailed" });
    assertHas(await call(input, ...options, "--ca", fileWith(root.pem)), { body: "héllo 😀 api.test" });
    secure.close();
  });

  test("web_fetch reads a page of 350 KB to its last word, though the server is done long before", async () => {
    const page = `<html><body>${`<p>${"<b></b>".repeat(100)}</p>`.repeat(500)}<p>The last word.</p></body></html>`;
    const site = await loopbackServer((_, socket) => {
      socket.end(reply(page, { "Content-Type": "text/html", Connection: "close" }));
    });
    const input = JSON.stringify({ url: site.url(), timeout_ms: 60_000 });
    const { stdout } = await runCli(["call", "web_fetch", input, "--engine", engine, "--device", folder, ...ALLOW]);
    site.close();
    assertHas(JSON.parse(stdout), { status: 200, body: "The last word." });
  });

  test("a server that stalls ends in Timeout", async () => {
    assertHas(await call({ url: server.url("/stalls"), timeout_ms: 300 }, ...ALLOW), { code: "Timeout" });
  });
}
