import { test } from "uvu";
import * as assert from "uvu/assert";
import { useAuditLog } from "../../../modules/audit/log";
import { defineTool } from "../../../modules/groups/define-tool";
import { registerNetworkGroup } from "../../../modules/groups/cap_network";
import { useLimits } from "../../../modules/limits/limits";
import { redirect, reply, textOf } from "../../support/bytes";
import { assertHas, fakeDevice } from "../../support/fake-device";

const URL = "http://a.test/";
/** What a download's digest is does not matter here. */
const sha256 = () => ({ update() {}, finish: () => new Uint8Array(32) });

/** Each way in which a model's call stores the server's reply at a path. */
const SAVES = {
  http_request: (path) => ({ url: URL, save_path: path }),
  download: (path) => ({ url: URL, path, overwrite: true }),
  keep: (path) => ({ path }),
};

function tool(name, writes, run) {
  const input = { type: "object", properties: { path: { type: "string" } } } as const;
  return defineTool({ name, description: "d", input, writes, run: ({ path }, context) => run(path, context) });
}

const keep = async (path, { fetch, files }) => files.write(path, (await fetch(URL)).body);

/** It has the file `old`. `answer` is the owner's; with null, the app has no `approve`. */
function owned({ answer = (_) => true, writes = 9, serve = () => reply("new") } = {}) {
  const asked = [];
  const approve = answer ? (request) => (asked.push(request), answer(request)) : undefined;
  const device = fakeDevice({ serve, approve, ports: { sha256 } });
  const { porthole, files } = device;
  const limits = useLimits(porthole);
  limits.set(`writes=${writes}`);
  registerNetworkGroup(porthole);
  porthole.addTool(tool("keep", false, keep));
  files.put("old", "old");
  return Object.assign(device, {
    asked,
    save: (name, path) => device.call(name, SAVES[name](path)),
    text: (path) => textOf(files.bytes(path)),
    writes: () => limits.usage()[0].used.writes,
    changes: () =>
      porthole.audit
        .entries()
        .filter(({ host, path }) => !host && path)
        .map(({ tool, path, decision, code }) => `${tool} ${path} ${code ?? decision}`),
  });
}

for (const name of Object.keys(SAVES)) {
  test(`${name} replaces a file as a write, which is approved, counted and audited`, async () => {
    const device = owned();
    assertHas(await device.save(name, "/old"), { code: undefined });
    const question = { tool: name, method: "CALL", url: "", bodyBytes: 0, bodyPreview: "" };
    assert.equal(device.asked, [{ ...question, input: { path: "old" }, replaces: "old" }]);
    assert.equal([device.text("old"), device.writes(), device.changes()], ["new", 1, [`${name} /old allowed`]]);
    device.assertReleased();
  });

  test(`${name} makes a new file with no approval and no write to spend`, async () => {
    const device = owned({ answer: () => false, writes: 0 });
    assertHas(await device.save(name, "fresh"), { code: undefined });
    assert.equal([device.text("fresh"), device.asked, device.changes()], ["new", [], []]);
  });

  for (const [code, options, questions] of [
    ["NotApproved", { answer: () => false }, 1],
    ["RateLimited", { writes: 0 }, 0],
    ["RateLimited", { writes: 0, answer: null }, 0],
  ]) {
    test(`${name} leaves the old file with ${code}, ${options.answer === null ? "without" : "with"} an approve`, async () => {
      const device = owned(options);
      assertHas(await device.save(name, "old"), { code, retryable: false });
      assert.equal([device.text("old"), device.asked.length, device.writes()], ["old", questions, 0]);
      assert.equal(device.changes(), [`${name} /old ${code}`]);
      assertHas(device.events.filter(({ type }) => type === "refusal")[0], { path: "/old", code });
      if (name !== "keep") assert.equal(device.lookups, []);
      device.assertReleased();
    });
  }

  test(`${name} asks about a file that appears during the transfer`, async () => {
    for (const [options, code, text] of [
      [{}, undefined, "new"],
      [{ answer: () => false }, "NotApproved", "theirs"],
      [{ writes: 0 }, "RateLimited", "theirs"],
    ]) {
      function serve(_, peer) {
        peer.send(reply("new").subarray(0, -1));
        peer.after(50, () => (device.files.put("late", "theirs"), peer.send("w")));
      }
      const device = owned({ ...options, serve });
      assertHas(await device.save(name, "late"), { code });
      assert.equal([device.files.paths(), device.text("late"), device.writes()], [["late", "old"], text, code ? 0 : 1]);
      assert.equal(device.changes(), [`${name} /late ${code ?? "allowed"}`]);
      device.assertReleased();
    }
  });

  test(`${name} replaces nothing when the owner answers too late`, async () => {
    let answer;
    const device = owned({ answer: () => new Promise((resolve) => (answer = resolve)) });
    assertHas(await device.save(name, "old"), { code: "NotApproved", error: /did not answer/ });
    answer(true);
    await device.clock.advance(1000);
    assert.equal([device.text("old"), device.writes()], ["old", 0]);
    device.assertReleased();
  });
}

test("the owner is asked once across redirects, and not about a URL that the policy refuses", async () => {
  const device = owned({ serve: ({ target }) => (target === "/" ? redirect(302, "/next") : reply("new")) });
  assertHas(await device.request({ url: "http://b.test/", save_path: "old" }), { code: "DomainNotAllowed" });
  assert.equal(device.asked, []);
  assertHas(await device.save("http_request", "old"), { saved_bytes: 3 });
  assert.is(device.asked.length, 1);
});

test("a POST that also replaces a file is two writes, and is sent only when both can be made", async () => {
  for (const [options, code, questions] of [
    [{}, undefined, ["CALL", "POST"]],
    [{ answer: ({ method }) => method === "POST" }, "NotApproved", ["CALL"]],
    [{ answer: ({ method }) => method === "CALL" }, "NotApproved", ["CALL", "POST"]],
    [{ writes: 1 }, "RateLimited", []],
  ]) {
    const device = owned(options);
    assertHas(await device.request({ method: "POST", save_path: "old" }), { code });
    assert.equal(
      [device.asked.map(({ method }) => method), device.requests.length, device.text("old")],
      [questions, code ? 0 : 1, code ? "old" : "new"],
    );
    if (!code) assert.is(device.writes(), 2);
  }
});

test("the log in flash has the replaced file beside the request, and nothing for a save that failed", async () => {
  const device = owned({ serve: ({ target }) => reply("new", {}, target === "/" ? 200 : 404) });
  const log = useAuditLog(device.porthole);
  await device.request({ url: `${URL}gone`, save_path: "old" });
  await device.save("http_request", "old");
  assert.equal(
    log.read().entries.map(({ host, path, status }) => [host + path, status]),
    [
      ["a.test/gone", 404],
      ["/old", undefined],
      ["a.test/", 200],
    ],
  );
  assertHas(device.events.at(-1), { type: "call", host: "a.test", status: 200 });
});

test("a tool that writes is approved and counted once, and what it replaces or removes is audited", async () => {
  const device = owned();
  const renew = (path, context) => keep(path, context).then(() => context.files.remove(path));
  device.porthole.addTool(tool("renew", true, renew));
  assertHas(await device.call("renew", { path: "old" }), { code: undefined });
  assert.equal([device.asked.length, device.writes(), device.files.paths()], [1, 1, []]);
  assert.equal(device.changes(), ["renew /old allowed", "renew /old allowed"]);
});

test("a tool without writes cannot get round the owner by removing the file first", async () => {
  const swap = (path, { files }) => (files.remove(path), files.write(path, "new"));
  for (const [options, code] of [
    [{}, "NotApproved"],
    [{ answer: null, writes: 0 }, "RateLimited"],
    [{ answer: null }, undefined],
  ]) {
    const device = owned(options);
    device.porthole.addTool(tool("swap", false, swap));
    assertHas(await device.call("swap", { path: "old" }), { code });
    assert.equal([device.text("old"), device.writes()], code ? ["old", 0] : ["new", 1]);
    assert.equal(device.changes(), [`swap /old ${code ?? "allowed"}`]);
  }
});

test("a tool without writes may replace and remove a file that the same call made", async () => {
  const device = owned({ answer: () => false, writes: 0 });
  async function scribble(path, { files }) {
    for (const text of ["a", "b"]) await files.write(path, text);
    files.remove(path);
  }
  device.porthole.addTool(tool("scribble", false, scribble));
  assertHas(await device.call("scribble", { path: "scratch" }), { code: undefined });
  assert.equal([device.asked, device.files.paths()], [[], ["old"]]);
});

test.run();
