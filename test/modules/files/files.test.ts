import { test } from "uvu";
import * as assert from "uvu/assert";
import { useCredentials } from "../../../modules/credentials/credentials";
import { filesCommand, registerFilesGroup } from "../../../modules/groups/cap_files";
import { useLimits } from "../../../modules/limits/limits";
import { patternBytes, reply, sameBytes } from "../../support/bytes";
import { assertHas, fakeDevice } from "../../support/fake-device";

function withFiles(files, options = {}) {
  const device = fakeDevice({ serve: () => reply("ok"), ...options });
  registerFilesGroup(device.porthole);
  for (const [path, content] of Object.entries(files)) device.files.put(path, content);
  return device;
}

test("what is saved under a leading slash is listed, read and deleted, with its empty folders", async () => {
  const device = withFiles({ "downloads/b": "b", ".porthole-own/x": "own" }, { flashBytes: 100 });
  assertHas(await device.request({ save_path: "/downloads/deep/a.txt" }), { saved_bytes: 2 });
  const files = [
    { path: "downloads/b", size: 1 },
    { path: "downloads/deep/a.txt", size: 2 },
  ];
  for (const path of [undefined, "", "/", ".", "/downloads/"]) {
    assert.equal(await device.call("list_files", { path }), { files, free_bytes: 94, truncated: false });
  }
  assertHas(await device.call("list_files", { path: "downloads/b" }), { files: [files[0]] });
  assert.equal(await device.call("read_file", { path: "/downloads/deep/a.txt" }), { body: "ok", truncated: false });
  assert.equal(await device.call("delete_file", { path: "/downloads/deep/a.txt" }), { path: "downloads/deep/a.txt" });
  assert.equal(device.files.paths(), [".porthole-own", ".porthole-own/x", "downloads", "downloads/b"]);
  device.assertReleased();
});

test("a long list comes in pages that join, for the model and for the owner", async () => {
  const paths = Array.from({ length: 60 }, (_, at) => `d${at % 3}/"é${"n".repeat(100)}${100 + at}`).sort();
  const device = withFiles(Object.fromEntries(paths.map((path) => [path, ""])));
  for (const list of [
    (offset) => device.call("list_files", { offset }),
    (offset) => device.clock.run(filesCommand(device.porthole)({ offset })),
  ]) {
    const pages = [await list(0)];
    while (pages.at(-1).truncated) pages.push(await list(pages.at(-1).next_offset));
    assert.ok(pages.length > 1);
    assert.equal(
      pages.flatMap(({ files }) => files.map(({ path }) => path)),
      paths,
    );
  }
});

test("a file is read with web_fetch's modes, in pages, with secrets masked", async () => {
  const device = withFiles({
    "a.html": '<h1>Title</h1><p class="x">See <a href="more.html">more</a>',
    "a.json": `{"items": [{"id": 7}, {"id": 8}], "padding": "${"x".repeat(5000)}"}`,
    "a.tsv": "day\tmm\nMon\t1.5\nTue\t2\n",
    notes: "héllo made-up-long-key",
    empty: "",
    "a.jpg": patternBytes(500),
  });
  useCredentials(device.porthole).add({ host: "a.test", secret: "made-up-long-key" });
  const read = (path, input = {}) => device.call("read_file", { path, ...input });
  assertHas(await read("a.html"), { body: "# Title\n\nSee [more](more.html)" });
  assertHas(await read("a.html", { selector: ".x" }), { body: /^<p class="x">See / });
  assertHas(await read("a.json", { jq: ".items[].id" }), { body: [7, 8] });
  assertHas(await read("a.tsv", { jq: "map(.mm | tonumber) | add" }), { body: 3.5 });
  assertHas(await read("a.json", { mode: "outline" }), { body: /\.items/ });
  assertHas(await read("notes", { max_body_bytes: 10 }), { body: "héllo ***", truncated: true, next_offset: 10 });
  assertHas(await read("notes", { offset: 10 }), { body: "*************", truncated: false });
  assertHas(await read("empty"), { body: "", truncated: false });
  assertHas(await read("a.jpg"), { code: "ExtractionFailed", hint: /body_path/ });
  assertHas(await read("missing"), { code: "InvalidInput", error: /no file "missing"/ });
  device.assertReleased();
});

test("deleting asks approve, counts as a write, and takes no folder", async () => {
  const asked = [];
  const device = withFiles({ "a/b": "1", c: "2" }, { approve: (request) => asked.push(request) > 1 });
  useLimits(device.porthole).set("writes=1");
  const remove = (path) => device.call("delete_file", { path });
  assertHas(await remove("a"), { code: "InvalidInput", error: /folder/ });
  assertHas(await remove("/a/b"), { code: "NotApproved" });
  assertHas(asked[0], { tool: "delete_file", method: "CALL", input: { path: "a/b" } });
  assertHas(await remove("a/b"), { path: "a/b" });
  assertHas(await remove("c"), { code: "RateLimited" });
  assertHas(device.porthole.audit.entries().at(-2), { tool: "delete_file", path: "/a/b", decision: "allowed" });
  assert.equal([filesCommand(device.porthole)({ remove: "/c" }), device.files.paths()], [{ removed: "c" }, []]);
});

test("no tool or command reaches outside the root, or Porthole's own files", async () => {
  const device = withFiles({ ".porthole-own/audit/0": "own" });
  const own = [".porthole-own/audit/0", "//./.porthole-own/audit/0", "/.PORTHOLE-OWN/audit/0", " /.porthole-own"];
  for (const path of [...own, "/../x", "a/../../x", "~/x", "C:\\x", "a\0"]) {
    for (const tool of ["list_files", "read_file", "delete_file"])
      assertHas(await device.call(tool, { path }), { code: "PathOutOfScope" }, path);
    assertHas(await device.request({ method: "PUT", body_path: path }), { code: "PathOutOfScope" }, path);
    assert.throws(
      () => filesCommand(device.porthole)({ remove: path }),
      (error) => error.code === "PathOutOfScope",
    );
  }
  assert.equal([device.requests, device.files.paths().length], [[], 3]);
});

test("body_path sends a file's bytes with its type, and goes with no other body", async () => {
  const photo = patternBytes(20_000);
  const device = withFiles({ "a.JPG": photo, b: "b" });
  await device.request({ method: "PUT", body_path: "/a.JPG" });
  await device.request({ method: "POST", body_path: "b" });
  assert.ok(sameBytes(device.requests[0].body, photo));
  assert.equal(
    device.requests.map(({ headers }) => headers["content-type"]),
    ["image/jpeg", "application/octet-stream"],
  );
  for (const input of [{ method: "GET" }, { body: "x" }, { body_path: "missing" }]) {
    assertHas(await device.request({ method: "PUT", body_path: "b", ...input }), { code: "InvalidInput" });
  }
  device.assertReleased();
});

test.run();
