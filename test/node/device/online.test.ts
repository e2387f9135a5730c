// When a device with a radio tells its app that it is online, and that it knows the time.
import { test } from "uvu";
import * as assert from "uvu/assert";
import { Device } from "../../../modules/device/device";
import { fakeHost } from "../../support/fake-host";
import { fakeSettings, FakeTime } from "./fakes";

const SECONDS_1900_TO_2027 = 4_007_750_400;

function boot() {
  const time = new FakeTime();
  let [now, state] = [0, "joining"];
  let onChanged, answerTime;
  const settings = fakeSettings({ wifi_ssid: "home" });
  const device = new Device(
    {
      ports: { ...fakeHost().ports, settings, startTimer: time.startTimer, now: () => now, resolve: async () => ["a"] },
      openConsole: () => () => {},
      openRadio: (listener) => ((onChanged = listener), { state: () => state, join() {}, leave() {} }),
      timeSource: {
        ask(_address, _port, request, onReply) {
          const reply = Buffer.alloc(48);
          reply.set([0x24, 2]);
          reply.set(request.subarray(40), 24);
          reply.writeUInt32BE(SECONDS_1900_TO_2027, 40);
          answerTime = () => onReply(reply);
          return { close() {} };
        },
        setTime: (seconds) => (now = seconds * 1000),
      },
    },
    {},
  );
  const told = new Set();
  return {
    answerTime: () => answerTime(),
    radio: (next) => ((state = next), onChanged()),
    wait() {
      told.clear();
      void device.online().then(() => told.add("online"));
      void device.clockSet().then(() => told.add("clock"));
    },
    toldAfter: async (ms) => (await time.advance(ms), [...told].sort()),
  };
}

test("the device is online once it has an address and the time, and not while the network is lost", async () => {
  const { wait, radio, answerTime, toldAfter } = boot();
  wait();
  assert.equal(await toldAfter(1000), []);
  radio("up");
  assert.equal(await toldAfter(1000), []);
  answerTime();
  assert.equal(await toldAfter(0), ["clock", "online"]);
  radio("down");
  wait();
  assert.equal(await toldAfter(5000), ["clock"]);
  radio("up");
  assert.equal(await toldAfter(0), ["clock", "online"]);
});

test("a network with no time server is online after the first attempt, and the clock is told of later", async () => {
  const { wait, radio, answerTime, toldAfter } = boot();
  wait();
  radio("up");
  assert.equal(await toldAfter(10_000), ["online"]);
  assert.equal(await toldAfter(17_000), ["online"]);
  answerTime();
  assert.equal(await toldAfter(0), ["clock", "online"]);
});

test.run();
