import { test } from "uvu";
import * as assert from "uvu/assert";
import { useCredentials } from "../../../modules/credentials/credentials";
import { Wear } from "../../../modules/files/wear";
import { registerFilesGroup } from "../../../modules/groups/cap_files";
import { MAX_APPENDED_FILE_BYTES } from "../../../modules/groups/files/write";
import { useLimits } from "../../../modules/limits/limits";
import { textOf } from "../../support/bytes";
import { assertHas, fakeDevice } from "../../support/fake-device";

/** It has the file `note`. */
function withNote({ answer = (_) => true, ...options } = {}) {
  const asked = [];
  const device = fakeDevice({ approve: (request) => (asked.push(request), answer(request)), ...options });
  registerFilesGroup(device.porthole);
  device.files.put("note", "old\n");
  return Object.assign(device, {
    asked,
    write: (input) => device.call("write_file", { path: "note", ...input }),
    text: (path = "note") => textOf(device.files.bytes(path)),
  });
}

test("a new file needs no approval, and holds exactly the content", async () => {
  const device = withNote({ answer: () => false });
  assert.equal(await device.write({ path: "/a/b.md", content: "é\r\n", append: true }), { path: "a/b.md", size: 4 });
  assert.equal(await device.write({ path: "empty", content: "" }), { path: "empty", size: 0 });
  await device.write({ path: "json", content: {} });
  assert.equal([device.text("a/b.md"), device.text("empty"), device.text("json")], ["é\r\n", "", "{}"]);
  assert.equal(device.asked, []);
  device.assertReleased();
});

test("changing a file is a write, which is approved with a masked preview, counted and audited", async () => {
  const device = withNote();
  useLimits(device.porthole).set("writes=2");
  useCredentials(device.porthole).add({ host: "a.test", secret: "made-up-long-key" });
  assert.equal(await device.write({ content: "new\n", append: true }), { path: "note", size: 8 });
  assert.is(device.text(), "old\nnew\n");
  const question = { tool: "write_file", method: "CALL", url: "", replaces: "note" };
  const input = { path: "note", append: true };
  assert.equal(device.asked, [{ ...question, input, bodyBytes: 4, bodyPreview: "new\n" }]);
  await device.write({ content: "key made-up-long-key" });
  assertHas(device.asked[1], { input: { path: "note" }, bodyPreview: /^key (?!made)/ });
  assertHas(await device.write({ content: "third" }), { code: "RateLimited" });
  assert.is(device.text(), "key made-up-long-key");
  assertHas(device.porthole.audit.entries()[0], { tool: "write_file", path: "/note" });
  device.assertReleased();
});

test("a write that fails leaves the file as it was", async () => {
  for (const [options, input, code] of [
    [{ answer: () => false }, { append: true }, "NotApproved"],
    [{ flashBytes: 9 }, { append: true }, "NoSpace"],
    [{}, { path: "../note" }, "PathOutOfScope"],
    [{}, { path: "note/a", append: true }, "DestinationExists"],
    [{}, { content: null }, "InvalidInput"],
  ]) {
    const device = withNote(options);
    assertHas(await device.write({ content: "new", ...input }), { code });
    assert.equal([device.text(), device.files.paths()], ["old\n", ["note"]]);
    device.assertReleased();
  }
});

test("appends that run at once all arrive", async () => {
  const device = withNote({ answer: async () => true });
  for (const path of ["note", "fresh"]) {
    const start = (content) => device.porthole.registry.call("write_file", { path, content, append: true });
    await device.clock.run(Promise.all([..."abc"].map(start)));
    assert.is([...device.text(path).replace("old\n", "")].sort().join(""), "abc");
  }
});

test("an append past the limit is refused before the owner is asked", async () => {
  const device = withNote();
  device.files.put("note", "x".repeat(MAX_APPENDED_FILE_BYTES - 1));
  assertHas(await device.write({ content: "yz", append: true }), { code: "NoSpace", hint: /new file/ });
  assert.equal(device.asked, []);
  assertHas(await device.write({ content: "y", append: true }), { size: MAX_APPENDED_FILE_BYTES });
});

test("a line a minute is let through for a day, and a loop has to wait, after a restart too", async () => {
  const device = withNote();
  const { wear } = device.porthole;
  const rewrite = (size) => (wear.admitRewrite(size), wear.addRewrite(size));
  for (let minute = 1; minute <= 1440; minute++) rewrite(45 * minute);
  assertHas(await device.write({ content: "a" }), { size: 1 });
  assert.throws(() => {
    for (let count = 0; count < 2000; count++) rewrite(1);
  }, /wearing out/);

  const refusal = await device.write({ content: "b" });
  assertHas(refusal, { code: "RateLimited", retryable: true });
  assert.throws(() => new Wear(device.ports, "app").admitRewrite(1), /wearing out/);
  await device.clock.advance(refusal.retry_after_ms);
  assertHas(await device.write({ content: "cc" }), { size: 2 });
});

test.run();
