import { test } from "uvu";
import * as assert from "uvu/assert";
import { registerFilesGroup } from "../../../modules/groups/cap_files";
import { concat, patternBytes, reply } from "../../support/bytes";
import { assertHas } from "../../support/fake-device";
import { HTML, JSON_TYPE, serving, webDevice } from "./support";

const TEXT = "é pump\n".repeat(100);
const TEXT_BYTES = 800;
const CUT = { max_body_bytes: 100 };
const typed = (type) => ({ "Content-Type": type });

test("a cut result has the document's size, and a whole one does not", async () => {
  const device = serving(TEXT, typed("text/plain"));
  registerFilesGroup(device.porthole);
  device.files.put("a", TEXT);
  for (const call of [
    device.fetch,
    device.request,
    (input) => device.fetch({ find: "pump", ...input }),
    (input) => device.call("read_file", { path: "a", ...input }),
  ]) {
    assertHas(await call({ ...CUT, offset: 8 }), { truncated: true, total_bytes: TEXT_BYTES });
    assertHas(await call({}), { truncated: false, total_bytes: undefined });
  }
  assertHas(await device.request({ save_path: "b", max_file_bytes: 5 }), { total_bytes: TEXT_BYTES });
  assertHas(await device.request({ save_path: "c" }), { total_bytes: undefined });
  assertHas(await serving(patternBytes(900), typed("image/png")).request(CUT), { total_bytes: 900 });
  assertHas(await serving(`[${"1,".repeat(200)}1]`, JSON_TYPE).fetch({ ...CUT, jq: "." }), { total_bytes: 403 });
});

test("a byte-order mark is left out of the total, as it is of the offsets", async () => {
  assertHas(await serving(`\ufeff${TEXT}`, typed("text/csv")).fetch(CUT), { total_bytes: TEXT_BYTES });
});

test("there is no total where the length is that of other bytes, or is not known", async () => {
  const raw = (head, body) => webDevice({ serve: () => concat(`HTTP/1.1 ${head}\r\n\r\n`, body) });
  const part = raw("206 Partial\r\nContent-Range: bytes 0-799/5000\r\nContent-Length: 800", TEXT);
  const latin = new Uint8Array(800).fill(0xe9);
  for (const [name, device] of Object.entries({
    markdown: serving(`<p>${TEXT}`, HTML),
    "a charset": serving(latin, typed("text/plain; charset=latin1")),
    "a charset that starts as ASCII": serving(concat("a".repeat(3000), latin), typed("text/plain; charset=latin1")),
    "a guessed charset": serving(latin, typed("text/plain")),
    chunks: raw("200 OK\r\nTransfer-Encoding: chunked", `320\r\n${TEXT}\r\n0\r\n\r\n`),
    part,
  })) {
    assertHas(await device.fetch(CUT), { truncated: true, total_bytes: undefined }, name);
  }
  assertHas(await part.request({ save_path: "a", headers: { Range: "bytes=0-" } }), {
    truncated: true,
    total_bytes: 5000,
  });
});

test("there is no total for gzip, as a coding or as a file", async () => {
  const inflate = () => ({ step: (input, output) => (input.take(), (output.bytes = concat(TEXT)), "done") });
  const zipped = Uint8Array.of(0x1f, 0x8b, 8);
  const device = webDevice({ serve: () => reply(zipped, { "Content-Encoding": "gzip" }), ports: { inflate } });
  registerFilesGroup(device.porthole);
  device.files.put("a.gz", zipped);
  for (const result of [await device.fetch(CUT), await device.call("read_file", { path: "a.gz", ...CUT })]) {
    assert.equal([result.truncated, result.total_bytes], [true, undefined]);
  }
});

test.run();
