import { test } from "uvu";
import * as assert from "uvu/assert";
import { type Radio, Station } from "../../../modules/device/station";
import { fakeSettings, FakeTime } from "./fakes";

const HOME = { wifi_ssid: "home", wifi_password: "correct horse" };

function start(values: Record<string, string | Error> = { ...HOME }, failingKey?: string) {
  const time = new FakeTime();
  const joins: { at: number; ssid: string; password: string }[] = [];
  const seen = { ups: 0, leaves: 0 };
  let state: ReturnType<Radio["state"]> = "down";
  let notify = () => {};
  const radio: Radio = {
    state: () => state,
    join(ssid, password) {
      if (state !== "down") throw new Error("already connecting");
      state = "joining";
      joins.push({ at: time.now, ssid, password });
    },
    leave() {
      state = "down";
      seen.leaves++;
    },
    describe: () => ({ address: "192.0.2.7", rssi: -50 }),
    scan() {},
  };
  const ports = { settings: fakeSettings(values, failingKey), startTimer: time.startTimer };
  const open = (onChanged: () => void) => ((notify = onChanged), radio);
  const station = new Station(ports, open, () => seen.ups++);
  function become(next: typeof state) {
    state = next;
    notify();
  }
  return { station, time, joins, seen, become, values, radio };
}

test("it joins the stored network at boot, and is up once it has an address", () => {
  const { station, joins, seen, become, time } = start();
  assert.equal(joins, [{ at: 0, ssid: "home", password: "correct horse" }]);
  become("joining");
  assert.is(station.status().state, "joining");
  become("up");
  become("up");
  assert.equal(station.status(), { state: "up", problem: undefined, ssid: "home", address: "192.0.2.7", rssi: -50 });
  assert.is(seen.ups, 1);
  assert.is(time.pending, 0);
});

test("with no stored network it waits for one", async () => {
  const { station, joins, time } = start({});
  await time.advance(100_000);
  assert.is(station.status().state, "unconfigured");
  station.configure("café", "");
  await time.advance(1000);
  assert.equal(joins, [{ at: 101_000, ssid: "café", password: "" }]);
});

test("it keeps trying a network that is away, at most a minute apart", async () => {
  const { joins, become, time, station } = start();
  for (let second = 0; second < 200; second++) {
    become("down");
    await time.advance(1000);
  }
  assert.equal(
    joins.map(({ at }) => at / 1000),
    [0, 1, 3, 7, 15, 31, 63, 123, 183],
  );
  assert.match(station.status().problem!, "out of range or refused the password");
});

test("after a lost connection it starts again from the shortest wait", async () => {
  const { joins, become, time, seen } = start();
  for (const wait of [1000, 2000, 4000]) {
    become("down");
    await time.advance(wait);
  }
  become("up");
  become("down");
  await time.advance(1000);
  assert.is(joins.at(-1)!.at, 8000);
  become("up");
  assert.is(seen.ups, 2);
});

test("a network that gives no address is left and tried again", async () => {
  const { joins, time, seen, station } = start();
  await time.advance(30_000);
  assert.is(seen.leaves, 1);
  assert.match(station.status().problem!, "no address");
  await time.advance(1000);
  assert.is(joins.length, 2);
});

test("a radio that throws is tried again", async () => {
  const { radio, become, time, joins, station } = start();
  const { join } = radio;
  radio.join = () => assert.unreachable("connect failed");
  become("down");
  await time.advance(1000);
  assert.is(station.status().problem, "connect failed");
  radio.join = join;
  await time.advance(2000);
  assert.is(joins.length, 2);
  assert.is(time.pending, 1);
});

test("new settings are stored, and the old network's last word does not delay them", async () => {
  const { station, become, time, joins, values } = start();
  become("up");
  station.configure("work", "another secret");
  become("down");
  await time.advance(1000);
  assert.equal(joins.at(-1), { at: 1000, ssid: "work", password: "another secret" });
  assert.equal(values, { wifi_ssid: "work", wifi_password: "another secret" });
});

test("bad settings are refused without repeating the password, and nothing changes", () => {
  const { station, values, seen } = start();
  const cases = [
    ["", "long enough"],
    ["é".repeat(17), "long enough"],
    ["a\0b", "long enough"],
    ["home", "short"],
    ["home", "z".repeat(64)],
    ["home", "two\nlines here"],
  ];
  for (const [ssid, password] of cases) {
    assert.throws(
      () => station.configure(ssid, password),
      (error) => error.code === "InvalidInput" && !`${error.message}${error.hint}`.includes(password),
    );
  }
  assert.equal(values, HOME);
  assert.is(seen.leaves, 0);
  station.configure("é".repeat(16), "aB".repeat(32));
});

test("when either key cannot be written, the old network stays stored and joined", () => {
  for (const key of Object.keys(HOME)) {
    for (const before of [HOME, {}]) {
      const { station, values, seen } = start({ ...before }, key);
      assert.throws(() => station.configure("work", "another secret"), /NVS is full/);
      assert.equal(values, before);
      assert.is(seen.leaves, 0);
    }
  }
});

test("a stored value that cannot be read is reported, and can be replaced", async () => {
  const { station, time, joins } = start({ wifi_ssid: new Error("not a string") });
  assert.is(station.status().problem, "not a string");
  station.configure("home", "");
  await time.advance(1000);
  assert.is(joins.length, 1);
});

test("without a radio it stores settings and starts nothing", () => {
  const [time, values] = [new FakeTime(), {}];
  const station = new Station({ settings: fakeSettings(values), startTimer: time.startTimer }, undefined, () => {});
  station.configure(HOME.wifi_ssid, HOME.wifi_password);
  assert.equal(values, HOME);
  assert.is(station.status().state, "no-radio");
  assert.is(time.pending, 0);
});

test.run();
