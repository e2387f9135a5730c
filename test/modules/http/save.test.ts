import { test } from "uvu";
import * as assert from "uvu/assert";
import { clearTemporaryFiles } from "../../../modules/files/temporary";
import { chunk, CHUNKED_HEAD, concat, patternBytes, reply, sameBytes, textOf, trickle } from "../../support/bytes";
import { assertHas, fakeDevice } from "../../support/fake-device";

const DATA = patternBytes(5000);

function overOldFile(options) {
  const device = fakeDevice(options);
  device.files.put("old.bin", "old");
  return device;
}

function assertUntouched(device) {
  assert.equal([device.files.paths(), textOf(device.files.bytes("old.bin"))], [["old.bin"], "old"]);
  device.assertReleased();
}

test("a body is saved exactly, in folders that are made for it", async () => {
  const device = fakeDevice({ serve: () => reply(DATA) });
  device.files.put("a/keep", "");
  const result = await device.request({ save_path: " ./a//b/c/données.bin" });
  assertHas(result, {
    status: 200,
    saved_path: "a/b/c/données.bin",
    saved_bytes: 5000,
    truncated: false,
    body: undefined,
  });
  assert.equal(device.files.paths(), ["a", "a/b", "a/b/c", "a/b/c/données.bin", "a/keep"]);
  assert.ok(sameBytes(device.files.bytes("a/b/c/données.bin"), DATA));
  device.assertReleased();
});

test("max_file_bytes and offset choose the part that is saved", async () => {
  const device = overOldFile({ serve: () => reply(DATA) });
  assertHas(await device.request({ save_path: "old.bin", max_file_bytes: 5000 }), {
    saved_bytes: 5000,
    truncated: false,
  });
  assertHas(await device.request({ save_path: "old.bin", max_file_bytes: 1500, offset: 7 }), {
    saved_bytes: 1500,
    truncated: true,
  });
  assert.ok(sameBytes(device.files.bytes("old.bin"), DATA.subarray(7, 1507)));
});

test("a body that ends early is a failure, and the old file is whole", async () => {
  const wire = reply(new Uint8Array(16384), { "Content-Length": 17896 });
  const device = overOldFile({ serve: (_, peer) => (peer.send(wire), peer.end()) });
  assertHas(await device.request({ save_path: "old.bin" }), {
    code: "RequestFailed",
    error: /16384 of 17896/,
    retryable: true,
  });
  await device.request({ save_path: "new/folder/file" });
  assertUntouched(device);
});

test("100 KB into 60 KB of flash is NoSpace, with a length or without", async () => {
  const data = new Uint8Array(100 * 1024);
  for (const wire of [reply(data), concat(CHUNKED_HEAD, chunk(data), chunk(""))]) {
    for (const knowsFreeBytes of [true, false]) {
      const device = overOldFile({ serve: () => wire, flashBytes: 60 * 1024 });
      device.files.knowsFreeBytes = knowsFreeBytes;
      assertHas(await device.request({ save_path: "old.bin" }), { code: "NoSpace", retryable: false, status: 200 });
      assertUntouched(device);
    }
  }
});

test("a status outside 2xx writes nothing and returns the body", async () => {
  const device = overOldFile({ serve: () => reply("gone", {}, 404) });
  assertHas(await device.request({ save_path: "old.bin" }), { status: 404, body: "gone", saved_path: undefined });
  assertUntouched(device);
});

test("a reply with nothing to save writes nothing, and says so", async () => {
  const unsized = concat(CHUNKED_HEAD, chunk(DATA), chunk(""));
  for (const [wire, input, status, hint] of [
    [reply("", {}, 204), {}, 204, /Nothing was saved.*no content/],
    [reply("", {}, 205), {}, 205, /Nothing was saved.*no content/],
    [reply("", {}, 202), { method: "POST" }, 202, /Nothing was saved.*no content/],
    [reply(DATA), { offset: 5000 }, 200, /Nothing was saved.*offset.* 5000 bytes/],
    [reply(DATA), { offset: 9000 }, 200, /Nothing was saved.*offset.* 5000 bytes/],
    [unsized, { offset: 9000 }, 200, /Nothing was saved.*offset.* 5000 bytes/],
  ]) {
    for (const save_path of ["old.bin", "new/file"]) {
      const device = overOldFile({ serve: () => wire });
      assertHas(await device.request({ save_path, ...input }), { status, hint, body: "", saved_path: undefined });
      assertUntouched(device);
    }
  }
});

test("an empty 200 is an empty file", async () => {
  const device = overOldFile({ serve: () => reply() });
  assertHas(await device.request({ save_path: "old.bin" }), { saved_bytes: 0, hint: undefined });
  assert.is(device.files.stat("old.bin").size, 0);
});

const partial = (range) => reply("ab", range ? { "Content-Range": range } : {}, 206);

test("a part that was not asked for is a failure, and the old file is whole", async () => {
  for (const [Range, sent] of [
    [undefined, "bytes 0-1/99"],
    [undefined, "bytes 97-98/99"],
    [undefined, "bytes 0-1/*"],
    [undefined, "bytes 0-98/99"],
    [undefined, undefined],
    ["bytes=5-6", "bytes 0-1/99"],
    ["bytes=5-6", "bytes 5-7/99"],
    ["bytes=5-6", undefined],
    ["bytes=-2", "bytes 0-1/99"],
  ]) {
    const device = overOldFile({ serve: () => partial(sent) });
    const result = await device.request({ save_path: "old.bin", headers: Range && { Range } });
    assertHas(result, { code: "RequestFailed", status: 206, error: /part/ }, `${Range} ${sent}`);
    assertUntouched(device);
  }
});

test("a part that was asked for, or that is the whole, is saved", async () => {
  for (const [range, sent, truncated] of [
    [undefined, "bytes 0-1/2", false],
    ["bytes=5-6", "bytes 5-6/99", false],
    ["bytes=5-6", "bytes 5-6/*", false],
    ["bytes=97-200", "bytes 97-98/99", false],
    ["bytes=-2", "bytes 97-98/99", false],
    ["bytes=0-0,5-5", undefined, false],
    ["bytes=5-", "bytes 5-6/99", true],
  ]) {
    const device = overOldFile({ serve: () => partial(sent) });
    const result = await device.request({ save_path: "old.bin", headers: range && { range } });
    assertHas(result, { status: 206, saved_bytes: 2, truncated }, `${range} ${sent}`);
  }
});

test("a timeout gives the bytes so far, and a timeout_ms with which the save succeeds", async () => {
  for (const input of [{}, { offset: 4000 }, { max_file_bytes: 3000 }]) {
    const device = overOldFile({ serve: (_, peer) => trickle(peer, reply(DATA), 7000) });
    const { code, hint } = await device.request({ save_path: "old.bin", ...input });
    assertHas({ code, hint }, { code: "Timeout", hint: new RegExp(`^2000 of ${input.max_file_bytes ?? 5000} bytes`) });
    const timeout_ms = Number(/timeout_ms (\d+)/.exec(hint)[1]);
    const again = await device.request({ save_path: "old.bin", ...input, timeout_ms });
    assertHas(again, { saved_path: "old.bin" });
    assert.ok(timeout_ms < 1.5 * again.duration_ms, hint);
  }
});

test("a timeout promises no timeout_ms where the length is unknown, or none would do", async () => {
  for (const [wire, hint] of [
    [concat(CHUNKED_HEAD, chunk(DATA)), /^5000 bytes came.*no length.*120000/],
    [reply(DATA, { "Content-Length": 1e6 }), /^5000 of 1000000 bytes came.*at most 120000.*smaller/],
    [reply("", { "Content-Length": 1e6 }), /^Allow more time/],
  ]) {
    assertHas(await overOldFile({ serve: () => wire }).request({ save_path: "old.bin" }), { code: "Timeout", hint });
  }
});

test("a timeout in the middle leaves nothing behind", async () => {
  const device = overOldFile({ serve: () => reply(DATA).subarray(0, 3000) });
  assertHas(await device.request({ save_path: "old.bin" }), { code: "Timeout", status: 200 });
  assertUntouched(device);
});

test("a file system that fails at any step leaves nothing behind", async () => {
  for (const step of ["create", "makeFolder", "rename"]) {
    const device = overOldFile({ serve: () => reply(DATA) });
    device.files[step] = () => assert.unreachable("worn out");
    assertHas(await device.request({ save_path: "a/b/c" }), { code: "StorageFailed", error: /worn out/ }, step);
    assertUntouched(device);
  }
});

test("a path outside the root, or not a file's, is refused before any traffic", async () => {
  const escapes = ["../x", "a/../../x", "a/../x", "/../x", "~/x", "a\\..\\x", "C:x", ".. /x", "a\0b", "a\nb"];
  const others = [" ", ".", "a/", ".Porthole-x", "x".repeat(201), "é".repeat(101), "a/".repeat(8) + "x"];
  const device = overOldFile({});
  for (const save_path of [...escapes, ...others])
    assertHas(await device.request({ save_path }), { code: "PathOutOfScope" }, save_path);
  assert.equal(device.lookups, []);
  assertUntouched(device);
});

test("a folder or file in the way is named before any traffic", async () => {
  const device = fakeDevice();
  device.files.put("a/b", "");
  assertHas(await device.request({ save_path: "a" }), { code: "DestinationExists", error: /"a" is a folder/ });
  assertHas(await device.request({ save_path: "a/b/c" }), { code: "DestinationExists", error: /"a\/b" is a file/ });
  assert.equal(device.lookups, []);
});

test("two saves to one path leave one of the two bodies, whole", async () => {
  const serve = ({ target }, peer) => {
    const wire = reply(target.repeat(1000));
    peer.send(wire.subarray(0, 900));
    peer.after(5, () => peer.send(wire.subarray(900)));
  };
  const device = fakeDevice({ serve });
  await device.clock.run(
    Promise.all(["a", "b"].map((name) => device.start({ url: `http://a.test/${name}`, save_path: "d/f" }))),
  );
  assert.equal([device.files.paths(), textOf(device.files.bytes("d/f"))], [["d", "d/f"], "/b".repeat(1000)]);
});

test("boot clears temporary files and folders, and nothing else", () => {
  const { files } = fakeDevice();
  for (const path of [".porthole-1", ".porthole-2/a/b", "a/.porthole-3", ".other"]) files.put(path, "x");
  clearTemporaryFiles(files);
  assert.equal(files.paths(), [".other", "a", "a/.porthole-3"]);
});

test("boot goes on when the storage is broken", () => {
  const { files } = fakeDevice();
  files.list = () => {
    throw new Error("damaged");
  };
  assert.not.throws(() => clearTemporaryFiles(files));
});

test.run();
