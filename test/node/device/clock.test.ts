import { test } from "uvu";
import * as assert from "uvu/assert";
import { Clock, type TimeSource } from "../../../modules/device/clock";
import { createRequest, readReply } from "../../../modules/device/sntp";
import { fakeSettings, FakeTime } from "./fakes";

const NOON = Date.UTC(2026, 5, 1, 12) / 1000;

function replyTo(request: Uint8Array, seconds = NOON): Buffer {
  const reply = Buffer.alloc(48);
  reply.set([0x24, 2]);
  reply.set(request.subarray(40), 24);
  reply.writeUInt32BE((seconds - Date.UTC(1900, 0, 1) / 1000) % 2 ** 32, 40);
  return reply;
}

function start(resolve = async (_name: string) => ["192.0.2.123"], values = {}) {
  const time = new FakeTime();
  const names: string[] = [];
  const queries: { at: number; to: string; request: Uint8Array; answer(reply: Uint8Array): void; open: boolean }[] = [];
  let now = 0;
  const source: TimeSource = {
    ask(address, port, request, answer) {
      const query = { at: time.now, to: `${address}:${port}`, request, answer, open: true };
      queries.push(query);
      return { close: () => void (query.open = false) };
    },
    setTime: (seconds) => void (now = seconds * 1000),
  };
  const ports = {
    settings: fakeSettings(values),
    startTimer: time.startTimer,
    resolve: (name: string) => (names.push(name), resolve(name)),
    now: () => now,
  };
  return { clock: new Clock(ports, source), time, names, queries, ports };
}

test("a request is 48 bytes from a version 4 client, with a timestamp that cannot be guessed", () => {
  const request = createRequest();
  assert.equal([...request.subarray(0, 40)], [0b00_100_011, ...Array(39).fill(0)]);
  assert.is(request.length, 48);
  assert.not.equal(request, createRequest());
});

test("a reply gives its time, also after NTP's count has wrapped in 2036", () => {
  const request = createRequest();
  for (const seconds of [NOON, Date.UTC(2040, 0, 1) / 1000]) {
    assert.is(readReply(request, replyTo(request, seconds)), seconds);
  }
});

test("a reply that is short, stray, unsynchronised, a refusal or long past is not used", () => {
  const request = createRequest();
  const replies = {
    short: replyTo(request).subarray(0, 47),
    stray: replyTo(createRequest()),
    broadcast: replyTo(request).fill(0x25, 0, 1),
    unsynchronised: replyTo(request).fill(0xe4, 0, 1),
    refusal: replyTo(request).fill(0, 1, 2),
    "stratum 16": replyTo(request).fill(16, 1, 2),
    "no time": replyTo(request).fill(0, 40),
    past: replyTo(request, Date.UTC(2020, 0, 1) / 1000),
  };
  for (const [name, reply] of Object.entries(replies)) assert.is(readReply(request, reply), undefined, name);
});

test("the first good reply sets the clock, which is set again half a day later", async () => {
  const { clock, time, names, queries } = start();
  await clock.sync();
  assert.equal([names, queries[0].to], [["pool.ntp.org"], "192.0.2.123:123"]);
  queries[0].answer(replyTo(createRequest()));
  assert.is(clock.status().set, false);
  queries[0].answer(replyTo(queries[0].request));
  assert.equal(clock.status(), { set: true, time: "2026-06-01T12:00:00.000Z", problem: undefined });
  assert.is(queries[0].open, false);
  await time.advance(12 * 3_600_000);
  assert.equal(
    queries.map(({ at }) => at),
    [0, 12 * 3_600_000],
  );
});

test("the owner's server is used in place of the pool", async () => {
  const { clock, names } = start(undefined, { ntp_server: "time.lan" });
  await clock.sync();
  assert.equal(names, ["time.lan"]);
});

test("a silent server is asked again, ever more slowly, with one socket at a time", async () => {
  const { clock, time, queries } = start();
  await clock.sync();
  await time.advance(85_000);
  assert.equal(
    queries.map(({ at, open }) => [at / 1000, open]),
    [
      [0, false],
      [26, false],
      [53, false],
      [82, true],
    ],
  );
  assert.match(clock.status().problem!, "did not answer");
});

test("a look-up that fails, finds nothing or never ends is reported and tried again", async () => {
  const cases = {
    offline: () => Promise.reject(new Error("offline")),
    "has no address": async () => [],
    "did not answer": () => new Promise<string[]>(() => {}),
  };
  for (const [problem, resolve] of Object.entries(cases)) {
    const { clock, time, names } = start(resolve);
    void clock.sync();
    await time.advance(26_000);
    assert.match(clock.status().problem!, problem);
    assert.is(names.length, 2);
  }
});

test("a reconnection during a look-up leaves one attempt, not two", async () => {
  const { clock, time, queries } = start();
  await Promise.all([clock.sync(), clock.sync()]);
  assert.equal([queries.length, time.pending], [1, 1]);
});

test("without a time source nothing is looked up", async () => {
  const { ports, names, time } = start();
  await new Clock(ports, undefined).sync();
  assert.equal([names, time.pending], [[], 0]);
});

test.run();
