import { test } from "uvu";
import * as assert from "uvu/assert";
import { assertHas } from "../../support/fake-device";
import { HOME, serialDevice, STORED } from "./serial-device";

const SCAN = { command: "scan" };
const FOUND = { networks: [{ ssid: "home", rssi: -40, secured: true }], truncated: false };
const crowd = (count) => Array.from({ length: count }, (_, at) => ({ ssid: `net ${at}`, rssi: at - 127 }));

test("networks are listed strongest first, each name once, without the hidden ones", async () => {
  const accessPoints = [
    { ssid: "café", rssi: -70 },
    { ...HOME, rssi: -80 },
    { ssid: "", rssi: -20 },
    { ssid: "attic", rssi: -60, password: "long enough" },
    { ssid: "home", rssi: -45 },
    { ssid: "café", rssi: -90 },
  ];
  assert.equal((await serialDevice({ accessPoints }).ask(SCAN, 3000)).networks, [
    { ssid: "home", rssi: -45, secured: true },
    { ssid: "attic", rssi: -60, secured: true },
    { ssid: "café", rssi: -70, secured: false },
  ]);
});

test("of a crowd the strongest 24 are listed, and the answer says so", async () => {
  const scan = (count) => serialDevice({ accessPoints: crowd(count) }).ask(SCAN, 3000);
  assertHas(await scan(24), { truncated: false });
  const { networks, truncated } = await scan(100);
  const strongest = crowd(100).reverse().slice(0, 24);
  assert.equal([networks, truncated], [strongest.map((it) => ({ ...it, secured: false })), true]);
});

test("the list stops growing when calls have filled the heap meanwhile", async () => {
  let room = Infinity;
  const { ask, wait } = serialDevice({ accessPoints: crowd(10), ports: { slotRoom: () => room } });
  await ask(SCAN);
  room = 100;
  assert.equal((await wait(3000)).results, [{ networks: [], truncated: true }]);
});

test("bytes of a name that are not UTF-8, or that would steer a terminal, are replaced", async () => {
  const names = ["\x1b[2Jred", "a\x7f\x9b\u202eb", "two\r\nlines", Buffer.of(0x61, 0xff, 0xf0, 0x9f), "😀"];
  const { networks } = await serialDevice({ accessPoints: names.map((ssid) => ({ ssid })) }).ask(SCAN, 3000);
  assert.equal(
    networks.map((it) => it.ssid),
    ["�[2Jred", "a���b", "two��lines", "a��", "😀"],
  );
});

test("a scan waits for a join that is under way, and leaves the device on its network", async () => {
  const { ask, radio } = serialDevice({ stored: STORED });
  assertHas(await ask({ command: "wifi" }), { state: "joining" });
  assert.equal(await ask(SCAN, 5000), FOUND);
  assert.equal(await ask(SCAN, 3000), FOUND);
  assert.equal([(await ask({ command: "wifi" })).state, radio.joins], ["up", ["home"]]);
});

test("a join that falls due in a scan is made when that ends", async () => {
  const { ask, wait, radio } = serialDevice({ stored: { wifi_ssid: "away" } });
  await wait(2100);
  assertHas(await ask({ command: "wifi" }), { state: "waiting" });
  await ask(SCAN, 2000);
  assert.equal(radio.joins, ["away"]);
  assert.equal([(await wait(600)).results, radio.joins], [[FOUND], ["away", "away"]]);
});

test("commands that come during a scan share it", async () => {
  const { send, radio } = serialDevice();
  const { results } = await send(Array(3).fill('{"command":"scan"}\n'), 3000);
  assert.equal([results, radio.scans], [[FOUND, FOUND, FOUND], 1]);
});

test("a radio that cannot scan is reported with the cause, and joins go on", async () => {
  const { ask, wait, radio } = serialDevice();
  radio.scan = () => assert.unreachable("scan failed");
  await ask(SCAN);
  await ask({ command: "wifi", ssid: HOME.ssid, password: HOME.password });
  assertHas((await wait(23_000)).results[0], { code: "Busy", error: /could not scan: scan failed/ });
  assertHas(await ask({ command: "wifi" }), { state: "up" });
});

test("with no radio the list is empty and says why, and an argument is refused", async () => {
  const { ask } = serialDevice({ hasRadio: false });
  assertHas(await ask(SCAN), { networks: [], problem: /no radio/ });
  assertHas(await ask({ ...SCAN, ssid: "home" }), { code: "InvalidInput" });
});

test.run();
