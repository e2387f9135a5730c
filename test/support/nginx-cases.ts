import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import * as assert from "uvu/assert";
import { Session } from "../../simulator/session";
import { patternBytes, sameBytes } from "./bytes";
import { startNginx } from "./debian-servers";
import { assertHas } from "./fake-device";
import { scratchFolder } from "./loopback";
import { hasModernMbedTls } from "./tls/library";

/** Several of the 16 KB records that nginx sends. */
const BINARY = patternBytes(70_000);
const TEXT = Array.from({ length: 1500 }, (_, line) => `línea ${line} 日\n`).join("");
const FILES = { "big.bin": BINARY, "long.txt": TEXT, "a.txt": "hello", "folder/index.html": "<h1>Index</h1>" };
const CHECKSUM = createHash("sha256").update(BINARY).digest("hex");

/** Whole calls to nginx from a device on `engine`. */
export function declareNginxCases(test, engine) {
  let nginx, device;

  async function boot(options = {}) {
    const addresses = { localhost: ["127.0.0.1"] };
    const settings = { folder: scratchFolder(), engine, allow: "localhost,127.0.0.1", addresses, roots: nginx.root };
    const session = await Session.start({ ...settings, ...options });
    const call = (tool, url, input?) => session.request({ tool, input: { url, timeout_ms: 120_000, ...input } });
    return {
      call,
      get: (url, input?) => call("http_request", url, input),
      read: (path) => readFileSync(join(session.device.flashPath, path)),
      close: () => session.close(),
    };
  }

  async function withDevice(options, use) {
    const other = await boot(options);
    await use(other).finally(other.close);
  }

  /** What nginx logs while `action` runs. It has one thread, so an earlier request is logged before it answers another. */
  async function logged(action) {
    const flush = async () => void (await fetch(nginx.url("http", "/last/a.txt", "127.0.0.1")).then((it) => it.text()));
    const count = async () => (await flush(), await sleep(50), nginx.log().length);
    const before = await count();
    await action();
    const after = await count();
    return nginx.log().slice(before, after - 1);
  }

  test.before(async () => {
    nginx = await startNginx(FILES);
    device = await boot();
  });
  test.after(async () => {
    nginx?.stop();
    await device?.close();
  });

  for (const kind of ["http", "rsa", "ecdsa"]) {
    const on = `nginx, ${kind}, ${engine}`;

    test(`a file is saved byte for byte (${on})`, async () => {
      assertHas(await device.get(nginx.url(kind, "/big.bin"), { save_path: kind }), { saved_bytes: BINARY.length });
      assert.ok(sameBytes(device.read(kind), BINARY));
    });

    test(`a body, a HEAD, a 304, a redirect and a 405 share one connection (${on})`, async () => {
      const get = (path, input?) => device.get(nginx.url(kind, path), input);
      const log = await logged(async () => {
        const { body, headers } = await get("/a.txt", { response_headers: ["ETag"] });
        assert.is(body, "hello");
        assertHas(await get("/big.bin", { method: "HEAD" }), { status: 200, body: "" });
        assertHas(await get("/a.txt", { headers: { "If-None-Match": headers.etag } }), { status: 304 });
        assertHas(await get("/a.txt", { method: "POST", body: "x" }), { status: 405 });
        assertHas(await get("/folder"), { body: FILES["folder/index.html"], url: /\/folder\/$/ });
      });
      assert.equal(
        log.map((it) => it.status),
        [200, 200, 304, 405, 301, 200],
      );
      assert.is(new Set(log.slice(0, 5).map((it) => it.connection)).size, 1);
    });

    test(`a connection that the server has closed, with or without saying so, is replaced (${on})`, async () => {
      for (const path of ["/brief/a.txt", "/last/a.txt", "/a.txt"]) {
        assertHas(await device.get(nginx.url(kind, path)), { body: "hello" });
        await sleep(100);
      }
    });
  }

  test(`gzip is not asked for, and is decoded when it comes anyway (nginx, ${engine})`, async () => {
    const input = { max_body_bytes: 65_535, response_headers: ["content-encoding"] };
    const expected = { body: TEXT, headers: { "content-encoding": "gzip" } };
    assertHas(await device.get(nginx.url("http", "/gzip/long.txt"), input), { body: TEXT, headers: {} });
    assertHas(await device.get(nginx.url("http", "/forced/long.txt"), input), expected);
    assertHas(await device.get(nginx.url("ecdsa", "/forced/long.txt"), { save_path: "text" }), { truncated: false });
    assert.is(device.read("text").toString(), TEXT);
  });

  test(`pages join exactly, and a range is passed on (nginx, ${engine})`, async () => {
    const url = nginx.url("ecdsa", "/long.txt");
    const first = await device.get(url);
    assert.is(first.body + (await device.get(url, { offset: first.next_offset })).body, TEXT);
    assertHas(await device.get(url, { headers: { Range: "bytes=0-5" } }), { status: 206, body: "línea" });
  });

  test(`a download on a dropping link resumes by ranges (nginx, ${engine})`, () =>
    withDevice({ faults: { drop: 30_000 } }, async ({ call, read }) => {
      const input = { path: "big", expected_checksum: CHECKSUM };
      const log = await logged(async () => {
        assertHas(await call("download", nginx.url("rsa", "/big.bin"), input), { checksum: CHECKSUM });
      });
      assert.ok(sameBytes(read("big"), BINARY));
      assert.match(log.map((it) => `${it.status} ${it.range}`).join(), /^200 (,206 bytes=[1-9]\d+-){2}$/);
    }));

  test(`a wrong name, an unknown root and a plain port are named failures (nginx, ${engine})`, async () => {
    assertHas(await device.get(nginx.url("rsa", "/a.txt", "127.0.0.1")), { code: "TlsFailed" });
    assertHas(await device.get(nginx.url("http", "/a.txt").replace("http", "https")), { code: "TlsFailed" });
    await withDevice({ roots: undefined }, async ({ get }) => {
      assertHas(await get(nginx.url("rsa", "/a.txt")), { code: "TlsFailed", retryable: false });
    });
  });

  test(`a server with TLS 1.3 alone is answered, or refused by name with an old Mbed TLS (nginx, ${engine})`, async () => {
    const isOld = engine === "moddable" && !hasModernMbedTls();
    const expected = isOld ? { code: "TlsFailed", error: /Mbed TLS is older than 3\.6/ } : { body: "hello" };
    assertHas(await device.get(nginx.url("tls13", "/a.txt")), expected);
  });
}
