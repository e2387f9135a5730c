// `--resolve`, on fake ports: what it lets through, and that it lets nothing else through.
import { test } from "uvu";
import * as assert from "uvu/assert";
import { parseFixedAnswer, withFixedAnswers } from "../../simulator/fixed-answers";
import { runCli } from "../support/cli";
import { assertHas, fakeDevice } from "../support/fake-device";
import { scratchFolder } from "../support/loopback";

/** `get` gives where the call dialled, or else the code of its refusal. */
function setUp(answers, options = {}) {
  const device = fakeDevice(options);
  const { ports } = device.porthole;
  let dialled;
  Object.assign(ports, withFixedAnswers(ports, answers.map(parseFixedAnswer)), {
    connect({ address, port }) {
      dialled = `${address} ${port}`;
      throw new Error("not connected");
    },
  });
  async function get(url) {
    dialled = undefined;
    const { code } = await device.request({ url });
    return dialled ?? code;
  }
  return { device, get };
}

test("each way to write an answer is read", () => {
  const cases = {
    " API.Test. = 127.0.0.1 ": ["api.test", undefined, "127.0.0.1", undefined],
    "a.test:443=127.0.0.1:8443": ["a.test", 443, "127.0.0.1", 8443],
    "a.test=::1": ["a.test", undefined, "::1", undefined],
    "a.test=[::1]": ["a.test", undefined, "::1", undefined],
    "a.test=[::1]:81": ["a.test", undefined, "::1", 81],
  };
  for (const [text, expected] of Object.entries(cases)) assert.equal(Object.values(parseFixedAnswer(text)), expected);
});

test("a mistake in one is named", () => {
  for (const text of ["a.test", "=127.0.0.1", "a.test=b.test:80", "https://a.test=127.0.0.1"])
    assert.throws(() => parseFixedAnswer(text), /Write it as/, text);
  for (const text of ["a.test=127.0.0.1:0", "a.test:65536=127.0.0.1", "a.test=127.0.0.1:http"])
    assert.throws(() => parseFixedAnswer(text), /port/, text);
  assert.throws(() => parseFixedAnswer("10.0.0.1=127.0.0.1"), /never looked up/);
});

test("an answer for one port goes before one for any, and the policy sees the port that was asked for", async () => {
  const answers = ["a.test=127.0.0.2", "a.test:443=127.0.0.1:8443", "b.test=127.0.0.1:81"];
  const { get } = setUp(answers, { allow: "a.test, b.test:80" });
  assert.is(await get("https://a.test/"), "127.0.0.1 8443");
  assert.is(await get("http://a.test:8080/"), "127.0.0.2 8080");
  assert.is(await get("http://b.test/"), "127.0.0.1 81");
  assert.is(await get("http://b.test:81/"), "DomainNotAllowed");
});

test("no other name, port or address reaches loopback on the strength of an answer", async () => {
  const dns = { "a.test": ["127.0.0.1"], "b.test": ["127.0.0.1"], "sub.a.test": ["127.0.0.1"] };
  const { get } = setUp(["a.test:80=127.0.0.1:81"], { allow: "a.test, b.test, *", dns });
  for (const host of ["a.test:81", "b.test", "sub.a.test", "127.0.0.1:81"])
    assert.is(await get(`http://${host}/`), "AddressNotAllowed", host);
});

test("a mapped name still has to be allowed, and an answer that is not loopback is judged as any other", async () => {
  const answers = ["a.test=10.0.0.1:81", "b.test=169.254.169.254", "c.test=127.0.0.1", "d.test=127.0.0.1"];
  const { device, get } = setUp(answers, { allow: "a.test, b.test, d.test" });
  device.porthole.policy.setBlocklist("d.test");
  assert.is(await get("http://a.test/"), "AddressNotAllowed");
  assert.is(await get("http://b.test/"), "AddressNotAllowed");
  assert.is(await get("http://c.test/"), "DomainNotAllowed");
  assert.is(await get("http://d.test/"), "DomainNotAllowed");
  device.porthole.setAllowlist("a.test, 10.0.0.1");
  assert.is(await get("http://a.test/"), "10.0.0.1 81");
});

test("a call to a stand-in outlives a change of the policy that still allows its name", async () => {
  const device = fakeDevice({ serve() {} });
  const { porthole } = device;
  Object.assign(porthole.ports, withFixedAnswers(porthole.ports, [parseFixedAnswer("a.test=127.0.0.1")]));
  porthole.ports.startTimer(100, () => porthole.setAllowlist("a.test, b.test"));
  assertHas(await device.request({ timeout_ms: 1000 }), { code: "Timeout" });
});

test("policy --check judges a stand-in as a call does", async () => {
  const options = ["--device", scratchFolder(), "--allow", "a.test", "--resolve", "a.test:443=127.0.0.1:8443"];
  assert.match((await runCli(["policy", "--check", "https://a.test/", ...options])).stdout, /^allowed/);
});

test.run();
