import { test } from "uvu";
import * as assert from "uvu/assert";
import { registerWebFetchGroup } from "../../../modules/groups/cap_web_fetch";
import { reply } from "../../support/bytes";
import { assertHas } from "../../support/fake-device";
import { SECRET, signedDevice, STARS } from "../credentials/support";

const URL = "https://a.test/";
const CHIP = {
  memory: { bytes: 71_680, handshakeBytes: 46_080, tlsBytes: 27_648 },
  ports: { bodyCeiling: () => 16_000 },
};

function serving(body, options = {}) {
  const serve = () => (typeof body === "string" ? reply(body, { "Content-Type": "application/json" }) : body);
  const device = signedDevice([{}], { serve, ...CHIP, ...options });
  const filter = (jq, init?) => device.clock.run(device.porthole.fetch(URL, init).then((it) => it.json({ jq })));
  const failureOf = (jq) => filter(jq).then(assert.unreachable, (error) => error);
  async function assertSettled() {
    await device.clock.advance(200);
    device.assertReleased();
  }
  return Object.assign(device, { filter, failureOf, assertSettled });
}

test("it gives what web_fetch gives for the filter, and is no call in the audit or the events", async () => {
  const device = serving(`{"list":[1,{"a":"é"}],"id":12345678901234567890,"key":"${SECRET}"}`);
  registerWebFetchGroup(device.porthole);
  for (const [jq, value] of [
    [".list[1]", { a: "é" }],
    [".list[1].a", "é"],
    [".list | length", 2],
    [".missing", null],
    [".list[]", [1, { a: "é" }]],
    ["select(.id == 1)", []],
    [".id", "12345678901234567890"],
    [".key", STARS],
  ]) {
    assert.equal(await device.filter(jq), value, jq);
    assert.equal((await device.call("web_fetch", { url: URL, jq })).body, value, jq);
  }
  assert.equal([device.events.length, device.porthole.audit.entries().length], [16, 16]);
  await device.assertSettled();
});

test("a message that json() has no room for is read through a filter, from a background request too", async () => {
  for (const spelling of ["😀", "\\ud83d\\ude00"]) {
    const device = serving(`{"result":[{"message":{"text":"${spelling.repeat(6000)}"},"update_id":7}]}`);
    assertHas(await device.failureOf(undefined), { code: "NoSpace" });
    const jq = ".result[0] | {update_id, text: .message.text[:500]}";
    assert.equal(await device.filter(jq, { background: true }), { update_id: 7, text: "😀".repeat(500) });
    assert.ok(device.clock.time < 1000);
    await device.assertSettled();
  }
});

test("each fault is named, and closes the response", async () => {
  const long = JSON.stringify({ text: "x".repeat(40_000), list: Array(9000).fill(1) });
  for (const [body, jq, code, message] of [
    [long, ".[", "InvalidInput", /"jq"/],
    [long, "", "InvalidInput", /has to be a filter/],
    [long, 5, "InvalidInput", /has to be a filter/],
    [long, ".text", "NoSpace", /answer does not fit/],
    [long, ".list", "NoSpace", /answer does not fit/],
    [long, ".list.a", "ExtractionFailed", /filter failed/],
    ["<html>", ".", "ExtractionFailed", /JSON/],
    ["", ".", "ExtractionFailed", /empty/],
  ]) {
    const device = serving(body);
    assertHas(await device.failureOf(jq), { code, message }, `${jq} on ${body.slice(0, 9)}`);
    await device.assertSettled();
  }
});

test("a body that stops coming fails as its request does, and a body is read once", async () => {
  const device = serving(reply("[1, 2, 3]").subarray(0, -2));
  assertHas(await device.failureOf("add"), { code: "Timeout", message: /Nothing moved/ });
  const response = await device.clock.run(device.porthole.fetch(URL));
  response.text().catch(() => {});
  assertHas(await response.json({ jq: "." }).catch((error) => error), { message: /read already/ });
  response.close();
  await device.assertSettled();
});

test.run();
