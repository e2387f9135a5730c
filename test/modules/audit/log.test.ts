import { test } from "uvu";
import * as assert from "uvu/assert";
import { useAuditLog } from "../../../modules/audit/log";
import { defineTool } from "../../../modules/groups/define-tool";
import { clearTemporaryFiles } from "../../../modules/files/temporary";
import { useLimits } from "../../../modules/limits/limits";
import { faultyStorage } from "../../../simulator/faults/storage";
import { reply } from "../../support/bytes";
import { assertHas, fakeDevice } from "../../support/fake-device";
import { FakeFiles } from "../../support/fake-files";

function logging(options = {}, logOptions?) {
  const device = fakeDevice({ serve: () => reply("ok"), ...options });
  const log = useAuditLog(device.porthole, logOptions);
  const note = (number) =>
    log.add({ time: 1, tool: "t", host: "a.test", path: `/${number}`, decision: "allowed", bytes: 0 }, "model");
  function all() {
    const entries = [];
    for (let page; (page = log.read(entries.length ? entries.at(-1).serial + 1 : 0).entries).length;)
      entries.push(...page);
    return entries;
  }
  return Object.assign(device, { log, note, all });
}

test("it tells the app's calls from the model's, and has hops, refusals, bad inputs and the app's tools", async () => {
  const moved = "HTTP/1.1 302 Found\r\nLocation: /new?key=1\r\nContent-Length: 0\r\n\r\n";
  const device = logging({ serve: ({ target }) => (target === "/old" ? moved : reply("ok")) });
  device.porthole.addTool(defineTool({ name: "set_led", description: "d", run() {} }));
  await device.request({ url: "http://a.test/old" });
  await device.clock.run(device.porthole.fetch("http://a.test/llm", { method: "POST" }).then((it) => it.text()));
  await device.request({ url: "http://b.test/" });
  await device.request({ url: 5, method: "FLY" });
  await device.call("set_led", {});
  const entries = device.all();
  assert.equal(
    entries.map(
      ({ caller, tool, host, path = "", decision, status, code }) =>
        `${caller} ${tool} ${host}${path} ${code ?? status ?? decision}`,
    ),
    [
      "model http_request a.test/old 302",
      "model http_request a.test/new 200",
      "app fetch a.test/llm 200",
      "model http_request b.test/ DomainNotAllowed",
      "model http_request  InvalidMethod",
      "model set_led  allowed",
    ],
  );
  assertHas(entries[1], { serial: 1, time: 1_800_000_000_000, method: "GET", port: 80, bytes: 2 });
  device.assertReleased();
});

test("entries reach flash after 30 seconds, or when Porthole is closed, cancelled calls among them", async () => {
  const device = logging({ serve: ({ target }) => (target === "/" ? reply("ok") : undefined) });
  const stored = () => logging({ ports: { files: device.files } }).all();
  await device.request();
  await device.clock.advance(29_000);
  assert.is(stored().length, 0);
  await device.clock.advance(1000);
  assert.is(stored().length, 1);
  const hanging = device.start({ url: "http://a.test/hang" });
  await device.clock.advance(10);
  device.porthole.close();
  await device.clock.run(hanging);
  assertHas(stored()[1], { path: "/hang", code: "Cancelled" });
  device.assertReleased();
});

test("the latest 1,000 are kept in bounded space, with one write for dozens", () => {
  const device = logging();
  const rename = device.files.rename.bind(device.files);
  let writes = 0;
  device.files.rename = (from, to) => (writes++, rename(from, to));
  for (let number = 0; number < 1500; number++) device.note(number);
  const entries = device.all();
  assert.ok(entries.length >= 1000 && entries.length < 1120, `${entries.length} entries`);
  assert.ok(entries.every(({ serial, path }, at) => path === `/${serial}` && serial === 1500 - entries.length + at));
  assert.ok(writes < 1500 / 24, `${writes} writes`);
});

test("a model that runs into its limit again and again adds one entry", async () => {
  const device = logging();
  useLimits(device.porthole).set("calls=1");
  for (let number = 0; number < 20; number++) await device.request({ url: `http://a.test/${number}` });
  assert.equal(
    device.all().map(({ code, count }) => [code, count]),
    [
      [undefined, undefined],
      ["RateLimited", 19],
    ],
  );
});

test("an app that polls for a day writes the flash a few times, and pushes nothing out", async () => {
  for (const background of [false, true]) {
    const device = logging();
    const rename = device.files.rename.bind(device.files);
    let writes = 0;
    device.files.rename = (from, to) => (writes++, rename(from, to));
    await device.request({ url: "http://a.test/first" });
    for (let count = 0; count < 288; count++) {
      await device.clock.run(
        device.porthole.fetch(`http://a.test/poll?${count}`, { background }).then((it) => it.text()),
      );
      await device.clock.advance(300_000);
    }
    assert.ok(writes <= 6, `${writes} writes`);
    const [first, ...polls] = device.all();
    assert.equal([first.path, polls.reduce((sum, { count = 1 }) => sum + count, 0)], ["/first", 288]);
    assert.ok(polls.length <= 5, `${polls.length} entries`);
    const latest = device.porthole.audit.entries().map((it) => it.path);
    if (background) assert.equal(latest, ["/first", "/poll"]);
  }
});

test("a power cut at any write leaves all of a batch or none, and the log goes on", () => {
  for (let cutAt = 1, wasCut = true; wasCut; cutAt++) {
    const files = new FakeFiles(100_000);
    const first = logging({ ports: { files } }, { entries: 60 });
    for (let number = 0; number < 170; number++) first.note(number);
    first.log.close();
    wasCut = false;
    const doomed = logging(
      { ports: { files: faultyStorage(first.ports, () => (wasCut = true), Infinity, cutAt).files } },
      { entries: 60 },
    );
    for (const from of [170, 195]) {
      for (let number = from; number < from + 25; number++) doomed.note(number);
      doomed.log.close();
    }
    clearTemporaryFiles(files);
    const next = logging({ ports: { files } }, { entries: 60 });
    const { end } = next.log.read();
    assert.ok(wasCut ? [170, 195, 220].includes(end) : end === 220, `${end} at cut ${cutAt}`);
    next.note(end);
    const entries = next.all();
    assert.ok(entries.length >= 60 && entries.every(({ serial, path }) => path === `/${serial}`), `cut ${cutAt}`);
  }
});

test("a model can neither write to the log nor stop it by filling the flash", async () => {
  const device = logging({ flashBytes: 140_000, serve: () => reply("x".repeat(size)) });
  let size = 1;
  for (const save_path of [".porthole-own/audit/0", "./.PORTHOLE-OWN/spare", "a/../.porthole-own/x"]) {
    assertHas(await device.request({ save_path }), { code: "PathOutOfScope" });
  }
  const before = device.all().length;
  size = device.files.free();
  assertHas(await device.request({ save_path: "all" }), { saved_bytes: size });
  assert.is(device.all().length, before + 1);
  size = 10_000;
  assertHas(await device.request({ save_path: "more" }), { code: "NoSpace" });
  assert.is(device.all().length, before + 2);
  device.files.remove("all");
  assertHas(await device.request({ save_path: "more" }), { saved_bytes: size });
});

test("a flash that fails stops no call, and the log says what it lost", async () => {
  const device = logging({ flashBytes: 0 });
  for (let number = 0; number < 100; number++) device.note(number);
  assertHas(await device.request(), { status: 200 });
  const { problem, lost } = device.log.read();
  assert.match(problem, "full");
  device.files.capacity = Infinity;
  assert.is(device.all().length + lost, 101);
});

test.run();
