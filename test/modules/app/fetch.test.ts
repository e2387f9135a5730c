import { test } from "uvu";
import * as assert from "uvu/assert";
import { useCredentials } from "../../../modules/credentials/credentials";
import { bytesOf, concat, patternBytes, redirect, reply, sameBytes, textOf } from "../../support/bytes";
import { assertHas } from "../../support/fake-device";
import { appDevice, bodyOf, URL } from "./support";

const post = (body, more?) => ({ method: "POST", body, ...more });
const serving = (answer, options?) => appDevice({ serve: () => answer, ...options });

test("a response has its status, final URL, headers and body, whatever the status", async () => {
  const last = reply('\ufeff{"id":1873456789012345671,"é":[1]}', { "X-Tag": "one" }, 404);
  const device = appDevice({ serve: ({ target }) => (target === "/" ? redirect(302, "/b?c") : last) });
  const response = await device.fetch();
  assert.equal([response.status, response.ok, response.url], [404, false, "http://a.test/b?c"]);
  assert.equal(
    ["x-TAG", "absent", "constructor"].map((name) => response.headers.get(name)),
    ["one", null, null],
  );
  assert.equal(await device.run(response.json()), { id: "1873456789012345671", é: [1] });
  assertHas(await device.failure(response.text()), { message: /read already/ });
  await device.assertSettled();
});

test("text replaces bad UTF-8 wherever it lies, and json says what is wrong with a body", async () => {
  const long = "é😀".repeat(400);
  const device = serving(reply(concat(long, new Uint8Array([0xff]), long)));
  assert.is(await device.run((await device.fetch()).text()), `${long}\ufffd${long}`);
  assertHas(await device.failure((await device.fetch()).json()), { code: "RequestFailed", message: /not valid JSON/ });
  await device.assertSettled();
});

test("a body that the heap or the budget cannot take is NoSpace, and not to be tried again", async () => {
  for (const options of [{ ports: { bodyCeiling: () => 8000 } }, { memory: { bytes: 20_000 } }]) {
    const device = serving(reply(`"${"x".repeat(30_000)}"`), options);
    for (const read of ["text", "json"]) {
      assertHas(await device.failure((await device.fetch())[read]()), { code: "NoSpace", retryable: false });
    }
    await device.assertSettled();
  }
});

test("the gate, a layer and approve refuse it as they refuse a tool, and the audit has it", async () => {
  const asked = [];
  const approve = (request, context) => (asked.push([request.tool, request.bodyBytes, context.caller]), false);
  const device = serving(redirect(302, "http://b.test/"), { approve, dns: { "in.a.test": ["10.0.0.1"] } });
  const { porthole } = device;
  porthole.setAllowlist("a.test, in.a.test");
  const layer = porthole.policy.device.child("narrow", { blocked: ["a.test"] });
  const cases = [
    ["http://b.test/", {}, "DomainNotAllowed"],
    ["http://in.a.test/", {}, "AddressNotAllowed"],
    [URL, { layer }, "DomainNotAllowed"],
    [URL, post("four"), "NotApproved"],
  ];
  for (const [url, init, code] of cases) assertHas(await device.failure(porthole.fetch(url, init)), { code });
  assert.equal([device.sockets, asked], [[], [["fetch", 4, "app"]]]);
  assertHas(await device.failure(porthole.fetch(URL)), { code: "DomainNotAllowed", status: 302 });
  assertHas(porthole.audit.entries().at(-1), { tool: "fetch", host: "b.test", decision: "refused" });
  await device.assertSettled();
});

test("bad options reject with their cause, and nothing is sent", async () => {
  const device = serving(reply());
  const cycle = {};
  cycle.self = cycle;
  const cases = [
    [{ method: "BREW" }, /not a method/],
    [{ body: "x" }, /GET request cannot have a body/],
    [{ headers: { A: "b\r\nC: d" } }, /line break/],
    [{ timeoutMs: -1 }, /timeoutMs must be/],
    [{ idleTimeoutMs: "soon" }, /idleTimeoutMs must be/],
    [post({ plain: "object" }), /A body is text/],
    [post([7]), /A body is text/],
    [post({ json: cycle }), /holds itself/],
    [post({ file: "absent" }), /no file "absent"/],
    [post({ file: "../x" }), /not inside/],
  ];
  for (const [init, message] of cases) assertHas(await device.failure(device.porthole.fetch(URL, init)), { message });
  assertHas(await device.failure(device.porthole.fetch("ftp://a.test/")), { code: "InvalidUrl" });
  assert.equal(device.sockets, []);
  await device.assertSettled();
});

test("an app's credential is sent only when it is named, and is masked in the body", async () => {
  const device = appDevice({ serve: ({ headers }) => reply(headers.authorization ?? "none") });
  useCredentials(device.porthole).add("host=a.test app=mine secret=0123456789abcdef");
  const said = async (init) => device.run((await device.fetch(init, "https://a.test/")).text());
  assert.equal([await said({}), await said({ credential: "mine" })], ["none", `Bearer ${"*".repeat(16)}`]);
});

test("text, bytes, JSON, a file and an array of them go with their length, and again after a 307", async () => {
  const file = patternBytes(5000);
  const long = "é😀".repeat(700);
  const cases = [
    [long, long, "text/plain; charset=utf-8"],
    [file.subarray(3, 9), file.slice(3, 9), "application/octet-stream"],
    [file.slice(0, 4).buffer, file.slice(0, 4), "application/octet-stream"],
    [{ json: { at: { toJSON: () => "noon" } } }, '{"at":"noon"}', "application/json"],
    [{ file: "a/b.wav" }, file, "application/octet-stream"],
    [["<", "", { file: "a/b.wav" }, bytesOf(">")], concat("<", file, ">"), "application/octet-stream"],
  ];
  for (const [body, sent, type] of cases) {
    const device = appDevice({ serve: ({ target }) => (target === "/" ? redirect(307, "/b") : reply()) });
    device.files.put("a/b.wav", file);
    assert.ok((await device.fetch(post(body))).ok);
    assert.is(device.requests.length, 2);
    for (const request of device.requests) {
      assert.ok(sameBytes(request.body, bytesOf(sent)));
      assertHas(request.headers, { "content-length": String(bytesOf(sent).length), "content-type": type });
    }
    await device.assertSettled();
  }
});

test("an iterable goes in chunks as its pieces come, however long they take while each is in time", async () => {
  const device = serving(reply("ok"));
  const big = patternBytes(9000);
  function* sync() {
    yield* ["a", "", big];
  }
  async function* slow() {
    for (const piece of sync()) yield await new Promise((resolve) => device.clock.at(400, () => resolve(piece)));
  }
  for (const body of [sync(), slow()]) {
    assert.is(await device.run((await device.fetch(post(body, { idleTimeoutMs: 900 }))).text()), "ok");
    assertHas(device.requests.at(-1), { chunks: 2 });
    assert.ok(sameBytes(device.requests.at(-1).body, concat("a", big)));
  }
  assert.is(device.sockets.length, 1);
  await device.assertSettled();
});

test("an iterable that throws never ends its request, and one that is left is told", async () => {
  const device = appDevice({ serve: () => redirect(307, "/b") });
  function* broken() {
    yield "half";
    throw new Error("the microphone stopped");
  }
  assertHas(await device.failure(device.porthole.fetch(URL, post(broken()))), { message: /microphone stopped/ });
  assert.equal(device.requests, []);
  assertHas(await device.failure(device.porthole.fetch(URL, post(new Set(["once"])))), { message: /was a stream/ });

  let wasLeft = false;
  const next = () => new Promise(() => {});
  const stuck = { [Symbol.asyncIterator]: () => ({ next, return: () => (wasLeft = true) }) };
  assertHas(await device.failure(device.porthole.fetch(URL, post(stuck, { timeoutMs: 50 }))), { code: "Timeout" });
  await device.assertSettled();
  assert.ok(wasLeft);
});

test("a slow reader holds the socket back, and a body of many times the budget arrives whole", async () => {
  const body = patternBytes(100_000);
  const device = serving(reply(body), { memory: { bytes: 16_384 } });
  const response = await device.fetch();
  await device.clock.advance(5000);
  assert.ok(device.sockets[0].taken <= 2048, `${device.sockets[0].taken} bytes were taken`);
  assert.ok(sameBytes(await device.run(bodyOf(response)), body));
  await device.assertSettled();
});

test("a long poll waits while tools run, and a short reply that nobody reads holds nothing", async () => {
  const serve = ({ target }, peer) =>
    target === "/poll" ? peer.after(30_000, () => peer.send(reply("news"))) : reply("hi");
  const device = appDevice({ serve });
  const poll = device.porthole.fetch(`${URL}poll`);
  for (let count = 0; count < 3; count++) assertHas(await device.request(), { body: "hi" });
  assert.is(device.clock.time, 0);
  const response = await device.run(poll);
  await device.assertSettled();
  assert.is(await device.run(response.text()), "news");
});

test("an open stream keeps no more of the budget than its connection and one read need", async () => {
  const memory = { bytes: 80_000, handshakeBytes: 60_000, tlsBytes: 20_000 };
  const device = serving(reply("start", { "Content-Length": 99 }), { memory });
  const response = await device.fetch({}, "https://a.test/");
  assert.ok(device.porthole.budget.free > 48_000, `${device.porthole.budget.free} bytes are free`);
  response.close();
  await device.assertSettled();
});

test("silence, the deadline, a signal, close() and a change of policy each end a body with their failure", async () => {
  let abort;
  const signal = { aborted: false, addEventListener: (_, listener) => (abort = listener), removeEventListener() {} };
  const cases = [
    [{ idleTimeoutMs: 700 }, () => {}, { code: "Timeout", message: /Nothing moved for 700 ms/ }],
    [{ timeoutMs: 300 }, () => {}, { code: "Timeout", message: /after 300 ms/ }],
    [{ signal }, () => abort(), { code: "Cancelled" }],
    [{}, (_, response) => response.close(), { code: "Cancelled" }],
    [{}, (porthole) => porthole.close(), { code: "Cancelled" }],
    [{}, (porthole) => porthole.setAllowlist("b.test"), { code: "DomainNotAllowed" }],
  ];
  for (const [init, act, expected] of cases) {
    const device = serving(reply("start", { "Content-Length": 99 }));
    const response = await device.fetch(init);
    device.clock.at(100, () => act(device.porthole, response));
    assertHas(await device.failure(response.text()), expected);
    await device.assertSettled();
  }
});

test("a response that is abandoned gives its connection back after the idle time", async () => {
  const device = serving(reply(patternBytes(50_000)));
  const response = await device.fetch();
  await device.clock.advance(60_001);
  await device.assertSettled();
  assertHas(await device.failure(response.text()), { message: /waiting for the app to read the body/ });
});

test("a body that breaks off gives what came, and then fails", async () => {
  const device = appDevice({ serve: (_, peer) => (peer.send(reply("part", { "Content-Length": 9 })), peer.end()) });
  for (const repeatable of [false, true]) {
    const { body } = await device.fetch(post("x", { repeatable }));
    await device.clock.advance(1);
    assert.is(textOf((await body.next()).value), "part");
    assertHas(await device.failure(body.next()), { message: /after 4 of 9 bytes/, retryable: repeatable });
  }
  await device.assertSettled();
});

test("a failure that came with Retry-After has retry_after_ms, from seconds or a date", async () => {
  const cases = {
    "12": 12_000,
    "Fri, 15 Jan 2027 08:00:30 GMT": 30_000,
    "Sun, 06 Nov 1994 08:49:37 GMT": 0,
    soon: undefined,
  };
  for (const [value, retry_after_ms] of Object.entries(cases)) {
    const device = serving(reply("", { "Retry-After": value, Location: "http://b.test/" }, 302));
    assertHas(await device.failure(device.porthole.fetch(URL)), { retry_after_ms }, value);
    assertHas(await device.request(), { code: "DomainNotAllowed", retry_after_ms }, value);
  }
});

test.run();
