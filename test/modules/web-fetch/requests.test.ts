import { test } from "uvu";
import * as assert from "uvu/assert";
import { registerFilesGroup } from "../../../modules/groups/cap_files";
import { CODE_EXTENSIONS } from "../../../modules/groups/cap_web_fetch";
import { concat, patternBytes, redirect, reply, sameBytes, textOf } from "../../support/bytes";
import { assertHas } from "../../support/fake-device";
import { HTML, webDevice } from "./support";

const ok = () => reply("ok", HTML);
const byStatus = ({ target }) => reply("said", HTML, Number(target.slice(1)));
const post = (fields) => ({ method: "POST", ...fields });

test("bad input is refused by name, before anything is looked up", async () => {
  const file = { name: "f", path: "a.txt" };
  const cases = [
    [{ mode: "pdf" }, /"mode" must be one of markdown/],
    [{ mode: "jq" }, /needs "jq"/],
    [{ mode: "selector" }, /needs "selector"/],
    [{ mode: "text", jq: "." }, /"jq" does not go with mode "text"/],
    [{ jq: ".", selector: "p" }, /"selector" does not go/],
    [{ jq: "input" }, /uses "input\/0"/],
    [{ selector: "a:hover" }, /selector/],
    [{ save_path: "x" }, /Unknown field "save_path"/],
    [post({ offset: 1 }), /only with GET/],
    [post({ traverse: { max_pages: 5 } }), /only with GET/],
    [{ traverse: { max_pages: 5 }, mode: "links" }, /takes no mode/],
    [{ traverse: { max_pages: 26 } }, /from 1 to 25/],
    ...[[200, 200], ["200"], [199], [600], [200.5], "200", 200].map((accept) => [{ response: { accept } }, /accept/]),
    [{ response: { accept: Array.from({ length: 17 }, (_, i) => 200 + i) } }, /1 to 16/],
    [{ form: { a: "1" } }, /POST, PUT or PATCH/],
    [{ method: "DELETE", multipart: [file] }, /POST, PUT or PATCH/],
    [post({ form: { a: [1] } }), /"form.a" must be a string/],
    [post({ form: { a: "1" }, body: "x" }), /Only one of/],
    [post({ form: { a: "1" }, multipart: [file] }), /Only one of/],
    [post({ form: { a: "1" }, headers: { "content-TYPE": "a/b" } }), /its own Content-Type/],
    [post({ multipart: [{ name: "a" }] }), /needs a "value"/],
    [post({ multipart: [{ ...file, value: "x" }] }), /either "value" or "path"/],
    [post({ multipart: [{ name: "a", value: "x", filename: "y" }] }), /only with "path"/],
    [post({ multipart: [{ ...file, content_type: "a/b\r\nX: y" }] }), /no media type/],
    [post({ multipart: [{ name: "f", path: "none" }] }), /no file/],
    [post({ multipart: new Array(65).fill({ name: "a", value: "" }) }), /at most 64/],
  ];
  const device = webDevice({ serve: ok });
  registerFilesGroup(device.porthole);
  device.files.put("a.txt", "a");
  for (const [input, error] of cases) assertHas(await device.fetch(input), { code: "InvalidInput", error });
  assertHas(await device.fetch(post({ multipart: [{ name: "f", path: "../a.txt" }] })), { code: "PathOutOfScope" });
  assertHas(await device.fetch({ url: "http://b.test/" }), { code: "DomainNotAllowed" });
  assert.equal(device.lookups, []);
});

test("fields that a model left empty count as absent", async () => {
  const input = { mode: "text", jq: "", selector: "", body: "", form: {}, multipart: [], response: {}, traverse: null };
  assertHas(await webDevice({ serve: ok }).fetch(input), { body: "ok" });
});

test("a status outside 2xx is a failure, retryable only where repeating is safe and may help", async () => {
  const device = webDevice({ serve: byStatus });
  const cases = [
    [404, {}, false],
    [300, {}, false],
    [408, {}, true],
    [429, {}, true],
    [503, {}, true],
    [503, post(), false],
    [503, post({ headers: { "Idempotency-Key": "k" } }), true],
  ];
  for (const [status, input, retryable] of cases) {
    const result = await device.fetch({ url: `http://a.test/${status}`, ...input });
    assertHas(result, { code: "StatusNotAccepted", status, retryable, body: undefined });
  }
  device.assertReleased();
});

test("response.accept makes exactly its statuses results", async () => {
  const device = webDevice({ serve: byStatus });
  const response = { accept: [201, 404] };
  assertHas(await device.fetch({ url: "http://a.test/404", response }), { status: 404, body: "said" });
  assertHas(await device.fetch({ url: "http://a.test/200", response }), { code: "StatusNotAccepted", status: 200 });
});

test("a form is sent URL-encoded", async () => {
  const device = webDevice({ serve: ok });
  await device.fetch(post({ form: { "a b": "é&=+", n: 5, t: true, e: "" } }));
  const [{ headers, body }] = device.requests;
  assert.is(headers["content-type"], "application/x-www-form-urlencoded");
  assert.is(textOf(body), "a+b=%C3%A9%26%3D%2B&n=5&t=true&e=");
});

test("multipart sends files byte for byte, and again after a 307", async () => {
  const device = webDevice({ serve: ({ target }) => (target === "/" ? redirect(307, "/next") : ok()) });
  registerFilesGroup(device.porthole);
  device.files.put("d/p.bin", patternBytes(3000));
  device.files.put("empty", "");
  const multipart = [
    { name: 'a"\r\n', value: "é" },
    { name: "f", path: "d/p.bin" },
    { name: "g", path: "empty", filename: "x.txt", content_type: "text/plain" },
  ];
  assertHas(await device.fetch({ method: "PUT", multipart }), { body: "ok" });
  assert.is(device.requests.length, 2);
  for (const { headers, body } of device.requests) {
    const line = `--${headers["content-type"].split("multipart/form-data; boundary=")[1]}`;
    const start = `${line}\r\nContent-Disposition: form-data; name=`;
    const expected = concat(
      `${start}"a%22%0D%0A"\r\n\r\né\r\n`,
      `${start}"f"; filename="p.bin"\r\nContent-Type: application/octet-stream\r\n\r\n`,
      patternBytes(3000),
      `\r\n${start}"g"; filename="x.txt"\r\nContent-Type: text/plain\r\n\r\n\r\n${line}--\r\n`,
    );
    assert.ok(sameBytes(body, expected));
  }
  device.assertReleased();
});

test("a file that changes size before it is sent fails the call", async () => {
  const device = webDevice({ serve: ok, accept: () => device.files.put("f", "longer") });
  registerFilesGroup(device.porthole);
  device.files.put("f", "short");
  assertHas(await device.fetch(post({ multipart: [{ name: "f", path: "f" }] })), { code: "StorageFailed" });
  device.assertReleased();
});

test("a URL that names code is refused, in any spelling, without a lookup", async () => {
  const device = webDevice({ serve: ok });
  const spelled = ["A.PY", "a%2Epy", "a.%70%59", "a.txt.sh?x=.txt", "a.py.", "a.py%20", "a.sh;v=1", "a;b.sh", "d/.js"];
  assert.is(CODE_EXTENSIONS.length, 27);
  for (const path of [...CODE_EXTENSIONS.map((it) => `a${it}`), ...spelled, `a.py${".".repeat(900)}`]) {
    assertHas(await device.fetch({ url: `http://a.test/${path}` }), { code: "CodeRefused", retryable: false }, path);
  }
  assert.equal(device.lookups, []);
  assertHas(device.events[0], { type: "refusal", code: "CodeRefused" });
  for (const path of ["a.json", "a.py.txt", "a.php/page", "a?f=b.py", "apy", "%ff%.html"]) {
    assertHas(await device.fetch({ url: `http://a.test/${path}` }), { body: "ok" }, path);
  }
});

test("a redirect to code is refused and not followed", async () => {
  const device = webDevice({ serve: () => redirect(302, "/model.pkl") });
  assertHas(await device.fetch(), { code: "CodeRefused" });
  assert.is(device.requests.length, 1);
});

test("the app can change the list, or lift the rule with a reason, and that lifts nothing else", async () => {
  const url = "http://a.test/a.py";
  const device = webDevice({ serve: ok });
  assertHas(await device.fetch({ url }, { allowCode: "code review" }), { body: "ok" });
  for (const allowCode of [" ", true]) assertHas(await device.fetch({ url }, { allowCode }), { code: "CodeRefused" });
  assertHas(await device.fetch({ url, allowCode: "please" }), { code: "InvalidInput" });
  assertHas(await device.fetch({ url: "http://b.test/a.py" }, { allowCode: "why" }), { code: "DomainNotAllowed" });

  const changed = webDevice({ serve: ok, group: { codeExtensions: ["LUA"] } });
  assertHas(await changed.fetch({ url }), { body: "ok" });
  assertHas(await changed.fetch({ url: "http://a.test/a.lua" }), { code: "CodeRefused" });
});

test.run();
