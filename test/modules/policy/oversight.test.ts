import { test } from "uvu";
import * as assert from "uvu/assert";
import { policyNotice, withNotice } from "../../../modules/notice/notice";
import { redirect, reply } from "../../support/bytes";
import { assertHas, fakeDevice } from "../../support/fake-device";

const RETRY = "Retrying a refused request is useless; only the device's owner can change this.";

test("the notice says what the effective policy reaches and blocks", () => {
  const notice = (allow, spec = {}) => {
    const { porthole } = fakeDevice({ allow });
    return policyNotice(porthole, porthole.policy.device.child("agent", spec));
  };
  assert.is(notice("*"), undefined);
  assert.is(notice(""), `Network policy: no host is reachable. ${RETRY}`);
  assert.is(
    notice("*", { blocked: ["b.test"] }),
    `Network policy: any public host is reachable. Blocked: b.test. ${RETRY}`,
  );
  assert.match(
    notice("a.test, =b.test:81, 10.0.0.0/8, https://c.test/v1"),
    "*.a.test, b.test:81, 10.0.0.0/8, https://c.test/v1/.",
  );
  assert.not.match(notice("a.test, b.test", { allowed: ["a.test"] }), "b.test");
});

test("a notice is added to a copy of a prompt or message list", () => {
  const user = Object.freeze({ role: "user", content: "Hi" });
  const system = Object.freeze({ role: "system", content: "Be brief." });
  assert.equal([withNotice("P", "N"), withNotice("", "N"), withNotice("P", undefined)], ["P\n\nN", "N", "P"]);
  assert.equal(withNotice(Object.freeze([system, user]), "N"), [{ role: "system", content: "Be brief.\n\nN" }, user]);
  assert.equal(withNotice(Object.freeze([user]), "N"), [{ role: "system", content: "N" }, user]);
  assert.equal(withNotice([user], undefined), [user]);
});

test("the audit has each hop, and no query, header or body", async () => {
  const serve = ({ target }) =>
    target === "/end" ? reply("hello") : redirect(303, target.includes("out") ? "//b.test/x" : "/end");
  const device = fakeDevice({ serve });
  await device.request({ url: "http://a.test/p?q=SECRET", method: "POST", headers: { a: "SECRET" }, body: "SECRET" });
  await device.request({ url: "http://a.test/out" });
  const entries = device.porthole.audit.entries();
  assert.equal(
    entries.map((it) => [it.method, it.host, it.path, it.decision, it.status, it.bytes, it.code]),
    [
      ["POST", "a.test", "/p", "allowed", 303, 0, undefined],
      ["GET", "a.test", "/end", "allowed", 200, 5, undefined],
      ["GET", "a.test", "/out", "allowed", 303, 0, undefined],
      ["GET", "b.test", "/x", "refused", undefined, 0, "DomainNotAllowed"],
    ],
  );
  assertHas(entries[0], { tool: "http_request", time: 1_800_000_000_000 });
  assert.not.match(JSON.stringify([entries, device.events]), "SECRET");
});

test("the audit keeps the latest sixteen entries, each of bounded size", async () => {
  const device = fakeDevice({ allow: "" });
  for (let index = 0; index < 20; index++) await device.request({ url: `http://h${index}.test/${"p".repeat(500)}` });
  const entries = device.porthole.audit.entries();
  assert.equal([entries.length, entries[0].host, entries[0].path.length], [16, "h4.test", 67]);
});

test("the app gets an event for each call and each refusal", async () => {
  const device = fakeDevice({ serve: () => reply("ok") });
  for (const input of [{}, { url: "http://b.test/" }, { url: "nonsense" }]) await device.request(input);
  assert.equal(
    device.events.map((it) => [it.type, it.host, it.status ?? it.code]),
    [
      ["call", "a.test", 200],
      ["refusal", "b.test", "DomainNotAllowed"],
      ["call", "b.test", "DomainNotAllowed"],
      ["call", undefined, "InvalidUrl"],
    ],
  );
  assert.match(device.events[1].reason, "allowlist");
});

test("approval is asked for each writing hop that policy admits, and for nothing else", async () => {
  const asked = [];
  const serve = ({ target }) => (target === "/" ? redirect(307, "/moved") : reply("ok"));
  const device = fakeDevice({ serve, approve: async (request, { id }) => asked.push([request, id]) > 0 });
  await device.request();
  await device.request({ method: "PUT", url: "http://b.test/" });
  assertHas(await device.request({ method: "PUT", body: "é" }, { id: 7 }), { body: "ok" });
  const hop = (url) => [{ tool: "http_request", method: "PUT", url, bodyBytes: 2, bodyPreview: "é" }, 7];
  assert.equal(asked, [hop("http://a.test/"), hop("http://a.test/moved")]);
});

test("anything but true refuses, and so does silence, with nothing sent", async () => {
  const answers = [false, "yes", null, Promise.resolve(1), new Promise(() => {})];
  for (const approve of [...answers.map((it) => () => it), () => assert.unreachable(), () => Promise.reject(1)]) {
    const device = fakeDevice({ approve });
    assertHas(await device.request({ method: "POST" }), { code: "NotApproved", retryable: false });
    assert.equal([device.lookups, device.events[0].type], [[], "refusal"]);
    device.assertReleased();
  }
});

test.run();
