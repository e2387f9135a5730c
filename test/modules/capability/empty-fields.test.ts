import { test } from "uvu";
import * as assert from "uvu/assert";
import { registerFilesGroup } from "../../../modules/groups/cap_files";
import { registerNetworkGroup } from "../../../modules/groups/cap_network";
import { defineTool } from "../../../modules/groups/define-tool";
import { reply } from "../../support/bytes";
import { assertHas } from "../../support/fake-device";
import { webDevice } from "../web-fetch/support";

const URL = "http://a.test/";
const REQUIRED = {
  http_request: { url: URL },
  web_fetch: { url: URL },
  download: { url: URL, path: "b" },
  port_check: { host: "a.test", port: 80 },
  list_files: {},
  read_file: { path: "a" },
  write_file: { path: "a", content: "new" },
};

function fullDevice() {
  const sha256 = () => ({ update() {}, finish: () => new Uint8Array(32) });
  const device = webDevice({ serve: () => reply("ok"), ports: { sha256 } });
  registerFilesGroup(device.porthole);
  registerNetworkGroup(device.porthole);
  device.files.put("a", "old");
  return device;
}

test("every optional field of every built-in tool may be empty, in any way", async () => {
  const tools = fullDevice().porthole.registry.tools();
  for (const [name, required] of Object.entries(REQUIRED)) {
    const fields = Object.keys(tools.find((tool) => tool.name === name).inputSchema.properties);
    const expected = await fullDevice().call(name, required);
    assertHas(expected, { code: undefined }, name);
    for (const empty of ["", {}, [], null]) {
      const input = { ...Object.fromEntries(fields.map((field) => [field, empty])), ...required };
      assert.equal(await fullDevice().call(name, JSON.stringify(input).replace("{}", "{ \n}")), expected, name);
    }
  }
});

test("an object whose fields are all empty is no field either", async () => {
  const input = { response: { accept: [] }, traverse: { max_pages: null, respect_robots: "" } };
  assertHas(await fullDevice().fetch(input), { body: "ok" });
});

test("an empty body is sent, unless another field gives the body", async () => {
  const device = fullDevice();
  await device.request({ method: "POST", body: {}, body_path: "" });
  await device.fetch({ method: "POST", body: [], form: {}, multipart: [] });
  await device.request({ method: "POST", body: {}, body_path: "a" });
  await device.fetch({ method: "POST", body: {}, form: { a: "" } });
  assert.equal(
    device.requests.map(({ body }) => String.fromCharCode(...body)),
    ["{}", "[]", "old", "a="],
  );
});

test("a part has a value or a path, whichever is not empty", async () => {
  const device = fullDevice();
  const blank = { value: "", path: "", filename: "", content_type: "" };
  const multipart = [{ value: "v" }, { path: "a" }, {}].map((part) => ({ name: "n", ...blank, ...part }));
  assertHas(await device.fetch({ method: "POST", multipart }), { body: "ok" });
  const parts = String.fromCharCode(...device.requests[0].body).match(/\r\n\r\n.*/g);
  assert.equal(
    parts.map((part) => part.trim()),
    ["v", "old", ""],
  );
});

test("an app's tool gets an empty value of the field's own type, which may be meant", async () => {
  const device = fullDevice();
  const text = { type: "string" };
  const properties = {
    label: text,
    tags: { type: "array", items: text },
    name: { ...text, minLength: 1 },
    unit: { ...text, enum: ["C", "F"], default: "C" },
    count: { type: "integer" },
    place: { type: "object", properties: { city: text }, required: ["city"] },
    id: { type: "integer" },
  };
  const input = { type: "object", properties, required: ["id"] };
  device.porthole.addTool(defineTool({ name: "echo", description: "d", input, run: (given) => given }));
  const given = { label: "", tags: [], unit: "", count: "", place: {}, id: 1 };
  assert.equal(await device.call("echo", given), { label: "", tags: [], id: 1, unit: "C" });
  assertHas(await device.call("echo", { id: 1, name: "" }), { error: /at least 1 characters/ });
  assertHas(await device.call("echo", { id: "" }), { error: /"id" must be an integer/ });
});

test.run();
