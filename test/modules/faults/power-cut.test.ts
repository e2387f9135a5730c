import { test } from "uvu";
import * as assert from "uvu/assert";
import { clearTemporaryFiles } from "../../../modules/files/temporary";
import { withFaults } from "../../../simulator/faults/faults";
import { bytesOf, reply, textOf } from "../../support/bytes";
import { start, volatileHost, withRanges } from "./support";

const NEW = Array.from({ length: 900 }, (_, index) => index).join();
const OLD = { data: "folder", "data/file": "the old file", other: "another file" };

function contents(files) {
  const read = (path) => (files.stat(path).isFolder ? "folder" : textOf(files.bytes(path)));
  return JSON.stringify(files.paths().map((path) => [path, read(path)]));
}

/** Each state that the flash can end in, when the boot that follows is cut at any of its own operations, or none. */
function afterBoots(host, files) {
  const states = [];
  for (let power = 1, wasCut = true; wasCut; power++) {
    const flash = files.afterPowerCut(1);
    wasCut = false;
    clearTemporaryFiles(withFaults({ ...host.ports, files: flash }, { power }, () => (wasCut = true)).files);
    if (wasCut) clearTemporaryFiles(flash);
    states.push(contents(flash));
  }
  return states;
}

/** Cuts the power at each operation of a call in turn, and then just after the call. */
async function cutEverywhere({ tool, input, adds = {}, code, faults, serve, adapt }) {
  const listed = (files) => JSON.stringify(Object.entries(files).sort(([a], [b]) => (a < b ? -1 : 1)));
  const [before, after] = [listed(OLD), listed({ ...OLD, ...adds })];
  for (let power = 1; ; power++) {
    const host = volatileHost({ serve: serve ?? withRanges(bytesOf(NEW)) });
    for (const path of ["data/file", "other"]) host.files.put(path, OLD[path]);
    const device = start(host, { ...faults, power }, adapt);
    const result = await device.call(tool, input);
    for (const found of [0, 0.5, 1].flatMap((share) => afterBoots(host, host.files.afterPowerCut(share)))) {
      const isAllowed = found === after || (device.wasCut && found === before);
      assert.ok(isAllowed, `a cut at operation ${power} left ${found.slice(0, 200)}`);
    }
    if (device.wasCut) continue;
    assert.is(result.code, code, result.error);
    return assert.ok(power > 3, "the call hardly touched the flash");
  }
}

const save = (input) => ({ tool: "http_request", input: { save_path: "data/file", ...input } });
const download = (input) => ({ tool: "download", input: { path: "data/file", overwrite: true, ...input } });
const REPLACED = { "data/file": NEW };
const NESTED = { "data/a": "folder", "data/a/b": "folder", "data/a/b/c": NEW };

const CALLS = {
  "save_path over a file": { ...save({}), adds: REPLACED },
  "save_path into new folders": { ...save({ save_path: "data/a/b/c" }), adds: NESTED },
  "save_path cut at max_file_bytes": { ...save({ max_file_bytes: 1500 }), adds: { "data/file": NEW.slice(0, 1500) } },
  "save_path on a link that drops": { ...save({}), faults: { drop: 2000 }, code: "RequestFailed" },
  "save_path on a flash that fills": { ...save({}), faults: { full: 2000 }, code: "NoSpace" },
  "download over a file": { ...download({}), adds: REPLACED },
  "download into new folders": { ...download({ path: "data/a/b/c" }), adds: NESTED },
  "a download that resumes": { ...download({}), faults: { drop: 2000 }, adds: REPLACED },
  "a download with the wrong checksum": {
    ...download({ expected_checksum: "0".repeat(64) }),
    code: "ChecksumMismatch",
  },
  "a download that starts over": {
    ...download({}),
    serve({ headers }, peer) {
      if (headers.range) return reply(NEW, { ETag: '"2"' });
      peer.send(reply("x".repeat(3000), { ETag: '"1"', "Accept-Ranges": "bytes" }).subarray(0, 2000));
      peer.end();
    },
    adds: REPLACED,
  },
};

for (const [name, call] of Object.entries(CALLS)) {
  test(`a power cut at any point leaves the old files or the new, and nothing else: ${name}`, () =>
    cutEverywhere(call));
}

const CARELESS_FILES = {
  "is never flushed": (files) => ({ create: (path) => ({ ...files.create(path), flush() {} }) }),
  "is removed before the new one moves in": (files) => ({
    rename: (from, to) => (files.remove(to), files.rename(from, to)),
  }),
};

for (const [fault, methods] of Object.entries(CARELESS_FILES)) {
  test(`the check catches a file that ${fault}`, async () => {
    const adapt = (ports) => ({ ...ports, files: { ...ports.files, ...methods(ports.files) } });
    const error = await cutEverywhere({ ...CALLS["save_path over a file"], adapt }).catch((error) => error);
    assert.match(error?.message ?? "nothing was caught", /^a cut at operation \d+ left/);
  });
}

const HOSTS = ["a.test", "x.a.test", "y.a.test", "z.a.test", "b.test", "c.test", "unlisted.test"];

/** What a device that boots on `host` sends to each of `HOSTS`: nothing, or a request and its credential. */
async function behaviour(host) {
  const { call } = start(host);
  const sent = [];
  for (const name of HOSTS) {
    host.requests.length = 0;
    await call("http_request", { url: `https://${name}/` });
    sent.push(...host.requests.map(({ headers }) => `${name} ${headers.authorization ?? "anonymous"}`));
  }
  return sent;
}

function provisioned() {
  const host = volatileHost({ serve: () => reply("hi") });
  const { porthole, credentials } = start(host);
  porthole.setAllowlist("a.test, b.test");
  porthole.policy.setBlocklist("x.a.test, y.a.test");
  credentials.add({ host: "b.test", secret: "the-old-secret" });
  return host;
}

/** Gives the requests that some cut made possible, though neither the old nor the new settings allow them. */
async function widenedBy(change, adapt?) {
  const before = await behaviour(provisioned());
  const afterCuts = [];
  for (let power = 1; ; power++) {
    const host = provisioned();
    const device = start(host, { power }, adapt);
    try {
      change(device);
    } catch (error) {
      if (!device.wasCut) throw error;
    }
    const after = await behaviour(host);
    if (device.wasCut) afterCuts.push(after);
    else {
      assert.not.equal(after, before);
      assert.ok(afterCuts.length > 0);
      const widened = afterCuts.flat().filter((it) => !before.includes(it) && !after.includes(it));
      return { widened, mixed: afterCuts.filter((it) => ![before, after].some((whole) => `${whole}` === `${it}`)) };
    }
  }
}

const CHANGES = {
  "a new allowlist": ({ porthole }) => porthole.setAllowlist("a.test, c.test"),
  "an empty allowlist": ({ porthole }) => porthole.setAllowlist(""),
  "a new blocklist": ({ porthole }) => porthole.policy.setBlocklist("x.a.test, z.a.test"),
  "an added credential": ({ credentials }) => credentials.add({ host: "a.test", secret: "another-secret" }),
  "a replaced credential": ({ credentials }) => credentials.add({ host: "b.test", secret: "the-new-secret" }),
  "a removed credential": ({ credentials }) => credentials.remove("b.test"),
};

for (const [name, change] of Object.entries(CHANGES)) {
  test(`a power cut at any point leaves the old settings or the new: ${name}`, async () => {
    assert.equal(await widenedBy(change), { widened: [], mixed: [] });
  });
}

test("the check catches the blocklist that an erase before each write would lose", async () => {
  function likePreference({ settings, ...ports }) {
    const set = (namespace, key, value) => (settings.remove(namespace, key), settings.set(namespace, key, value));
    return { ...ports, settings: { ...settings, set } };
  }
  assert.equal((await widenedBy(CHANGES["a new blocklist"], likePreference)).widened, ["x.a.test anonymous"]);
});

test.run();
