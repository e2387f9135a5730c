import { test } from "uvu";
import * as assert from "uvu/assert";
import { defineTool } from "../../../modules/groups/define-tool";
import { registerHttpRequestGroup } from "../../../modules/groups/cap_http_request";
import { reply } from "../../support/bytes";
import { assertHas, fakeDevice } from "../../support/fake-device";

const INPUT = '{"url": "http://a.test/"}';
const device = (options?) => fakeDevice({ serve: () => reply("ok"), ...options });

test("registering twice is harmless, and does not undo a choice", () => {
  const { porthole } = device();
  porthole.registry.setVisible("cap_http_request", false);
  registerHttpRequestGroup(porthole);
  assert.equal(porthole.registry.groups(), [
    { name: "cap_http_request", tools: ["http_request"], enabled: true, visible: false },
  ]);
});

test("a hidden group runs but is not listed; a disabled one does neither", async () => {
  const { porthole, call } = device();
  porthole.registry.setVisible("cap_http_request", false);
  assert.equal(porthole.registry.tools(), []);
  assertHas(await call("http_request", INPUT), { body: "ok" });
  porthole.registry.setVisible("cap_http_request", true);
  porthole.registry.setEnabled("cap_http_request", false);
  assert.equal(porthole.registry.tools(), []);
  assertHas(await call("http_request", INPUT), { code: "UnknownTool" });
  assert.throws(() => porthole.registry.setEnabled("cap_other", true), /no group "cap_other"/);
});

test("a tool is described by plain JSON Schema that the app may change", () => {
  const { registry } = device().porthole;
  const [{ inputSchema }] = JSON.parse(JSON.stringify(registry.tools()));
  assertHas(inputSchema, { type: "object", required: ["url"], additionalProperties: false });
  assert.equal(inputSchema.properties.timeout_ms, { type: "integer", minimum: 1, maximum: 120000, default: 15000 });
  assert.equal(Object.keys(inputSchema.properties.method), ["type", "enum", "default"]);
  registry.tools()[0].inputSchema.required.push("method");
  assert.equal(registry.tools()[0].inputSchema.required, ["url"]);
});

test("an unknown tool's failure lists the known ones", async () => {
  for (const name of ["fetch", "constructor", undefined, 7]) {
    assertHas(await device().call(name, INPUT), { code: "UnknownTool", hint: /http_request/, retryable: false });
  }
});

test("a call resolves whatever its input is", async () => {
  const cyclic = {};
  cyclic.body = cyclic;
  const table = [
    ['{"url":', /not valid JSON/],
    [cyclic, /not valid JSON/],
    ["[]", /must be an object/],
    ["null", /must be an object/],
    [7, /must be an object/],
    ["", /"url" is required/],
    [undefined, /"url" is required/],
    ['{"__proto__": {"url": "http://a.test/"}}', /Unknown field "__proto__"/],
    ["[".repeat(5000), /16 levels of nesting/],
    [`{"body": [${"0,".repeat(300)}0]}`, /256 values/],
    [{ body: "é".repeat(9000) }, /16384 bytes/],
  ];
  for (const [input, error] of table)
    assertHas(await device().call("http_request", input), { code: "InvalidInput", error });
});

test("JSON that was encoded twice is read, and brackets inside strings count for nothing", async () => {
  assertHas(await device().call("http_request", JSON.stringify(INPUT)), { body: "ok" });
  assertHas(await device().request({ method: "POST", body: '\\"[{,'.repeat(400) }), { body: "ok" });
});

test("a tool that throws anything gives a failure", async () => {
  const { porthole, call } = device();
  const run = () => Promise.reject("odd");
  porthole.addTool(defineTool({ name: "odd", description: "Throws.", run }));
  assertHas(await call("odd", {}), { code: "InternalError", error: /odd/, retryable: false });
});

test.run();
