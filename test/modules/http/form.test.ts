import { test } from "uvu";
import * as assert from "uvu/assert";
import { registerFilesGroup } from "../../../modules/groups/cap_files";
import { reply, textOf } from "../../support/bytes";
import { assertHas } from "../../support/fake-device";
import { webDevice } from "../web-fetch/support";

const FORM = "application/x-www-form-urlencoded";
const TOOLS = ["http_request", "web_fetch"];

/** Gives the result, and the type and the text of what was sent. */
async function post(tool, type, input) {
  const device = webDevice({ serve: () => reply("ok") });
  registerFilesGroup(device.porthole);
  for (const path of ["door.JPG", "data"]) device.files.put(path, "x");
  const headers = type ? { "content-TYPE": type } : {};
  const result = await device.call(tool, { url: "http://a.test/", method: "POST", headers, ...input });
  device.assertReleased();
  const [sent] = device.requests;
  return { result, type: sent?.headers["content-type"], text: sent && textOf(sent.body) };
}

test("an object under a form's type is URL-encoded, with nested names in brackets", async () => {
  const long = "é ".repeat(1500);
  for (const tool of TOOLS) {
    for (const [body, text] of [
      [{ "a b": "é&=+", n: 5, t: true, e: "", none: null }, "a+b=%C3%A9%26%3D%2B&n=5&t=true&e="],
      [{ to: ["a", "b"], empty: [], z: 1 }, "to=a&to=b&z=1"],
      [
        { card: { to: { zip: 1 }, cvc: 2 }, rows: [{ id: 3 }, { id: 4 }] },
        "card[to][zip]=1&card[cvc]=2&rows[0][id]=3&rows[1][id]=4",
      ],
      [{ long, z: 1 }, `long=${"%C3%A9+".repeat(1500)}&z=1`],
      [{}, ""],
    ]) {
      const type = "Application/X-WWW-Form-Urlencoded ; charset=UTF-8";
      assertHas(await post(tool, type, { body }), { type, text: text.replace(/[[\]]/g, encodeURIComponent) });
    }
  }
});

test("an object under multipart/form-data is sent as parts, with a boundary of Porthole's", async () => {
  for (const tool of TOOLS) {
    for (const label of ["multipart/form-data", "multipart/form-data; boundary=x"]) {
      const { type, text } = await post(tool, label, { body: { 'a"\r\n': "--x", b: { c: 1 } } });
      const line = `--${/^multipart\/form-data; boundary=(porthole-\d+)$/.exec(type)[1]}`;
      const part = (name, value) => `${line}\r\nContent-Disposition: form-data; name="${name}"\r\n\r\n${value}\r\n`;
      assert.is(text, `${part("a%22%0D%0A", "--x")}${part("b[c]", 1)}${line}--\r\n`);
    }
  }
});

test("text goes as it is under a form's type, and an object as JSON under any other", async () => {
  for (const tool of TOOLS) {
    for (const body of ["a=1&b=%20", '{"a":1}']) assertHas(await post(tool, FORM, { body }), { text: body });
    assertHas(await post(tool, "application/vnd.api+json", { body: { a: 1 } }), { text: '{"a":1}' });
  }
});

test("what cannot be a form is refused by its cause, and nothing is sent", async () => {
  for (const tool of TOOLS) {
    for (const [type, body, error] of [
      [FORM, [1], /must be an object/],
      ["multipart/form-data", 5, /must be an object/],
      [`${FORM}; charset=Shift_JIS`, { a: "1" }, /UTF-8/],
      [FORM, { ["a".repeat(200)]: { ["b".repeat(200)]: 1 } }, /over 256 characters/],
    ]) {
      const { result, text } = await post(tool, type, { body });
      assertHas(result, { code: "InvalidInput", error });
      assert.is(text, undefined);
    }
  }
});

test("form and multipart take a Content-Type that agrees with them", async () => {
  const multipart = [{ name: "a", value: "1" }];
  assertHas(await post("web_fetch", FORM, { form: { a: "1" } }), { type: FORM, text: "a=1" });
  for (const input of [{ form: { a: "1" } }, { multipart }]) {
    assertHas(await post("web_fetch", "multipart/form-data", input), { type: /boundary=/, text: /"a"\r\n\r\n1\r\n/ });
  }
  assertHas((await post("web_fetch", FORM, { multipart })).result, { error: /its own Content-Type/ });
});

test("a file part has the type that it is given, else that of its filename, else that of its path", async () => {
  for (const [part, type] of [
    [{ path: "door.JPG" }, "image/jpeg"],
    [{ path: "door.JPG", filename: "door" }, "image/jpeg"],
    [{ path: "data", filename: "a.csv" }, "text/csv"],
    [{ path: "door.JPG", content_type: "a/b" }, "a/b"],
    [{ path: "data" }, "application/octet-stream"],
  ]) {
    const { text } = await post("web_fetch", undefined, { multipart: [{ name: "f", ...part }] });
    assert.ok(text.includes(`\r\nContent-Type: ${type}\r\n`), text);
  }
});

test.run();
