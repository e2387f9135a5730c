// A device as a board has it, on a fake serial port and with a fake radio.
import { Line } from "../../../hosts/moddable/device/line";
import type { Ports } from "../../../modules/base/ports";
import { Device, type DeviceHost } from "../../../modules/device/device";
import { fakeHost } from "../../support/fake-host";
import { type Heard, OutputReader } from "../../support/improv";
import { type AccessPoint, FakeRadio, fakeSettings, FakeTime } from "./fakes";

export const HOME = { ssid: "home", password: "correct horse", rssi: -40 };
export const STORED = { wifi_ssid: HOME.ssid, wifi_password: HOME.password };
export const CHIP_ID = "24:0a:c4:00:00:01";
const FIFO_BYTES = 128;

interface Options {
  stored?: Record<string, string>;
  failingKey?: string;
  accessPoints?: AccessPoint[];
  hasRadio?: boolean;
  ports?: Partial<Ports>;
}

export function serialDevice({ failingKey, accessPoints = [HOME], hasRadio = true, ...options }: Options = {}) {
  const time = new FakeTime();
  const radio = new FakeRadio(time, accessPoints);
  const stored = { ...options.stored };
  const settings = fakeSettings(stored, failingKey);
  const ports = { ...fakeHost().ports, settings, startTimer: time.startTimer, ...options.ports };
  const results = [];
  const frames: Heard[] = [];
  const onLine = (line: string) => "result" in JSON.parse(line) && results.push(JSON.parse(line).result);
  const output = new OutputReader(onLine, (frame) => frames.push(frame));
  let unread = Buffer.alloc(0);
  let fifo = { at: 0, room: FIFO_BYTES };
  const wire = {
    read(into: Uint8Array) {
      const count = unread.copy(into);
      unread = unread.subarray(count);
      return count;
    },
    /** The FIFO empties between two polls. */
    write(bytes: Uint8Array) {
      if (fifo.at !== time.now) fifo = { at: time.now, room: FIFO_BYTES };
      const taken = bytes.subarray(0, fifo.room);
      fifo.room -= taken.length;
      output.read(taken);
      return taken.length;
    },
  };
  const openConsole: DeviceHost["openConsole"] = (_, input) => {
    const line = new Line(wire, time.startTimer, () => true, input);
    return (text) => line.write(text);
  };
  const chip = { chipId: () => CHIP_ID, chipFamily: () => "ESP32-C3" };
  const openRadio = hasRadio ? radio.open : undefined;
  const device = new Device({ ports, openConsole, openRadio, ...chip, staysOn: true }, {});
  device.addCommand("echo", (request) => request);

  /** Gives what the device has written once this much time has passed. */
  async function wait(ms: number) {
    await time.advance(ms);
    return { results: results.splice(0), frames: frames.splice(0) };
  }

  /** Sends each piece after a short pause, and then waits. */
  async function send(pieces: Iterable<string | Uint8Array>, waitMs = 200) {
    for (const piece of pieces) {
      unread = Buffer.concat([unread, Buffer.from(piece)]);
      await time.advance(40);
    }
    return wait(waitMs);
  }

  async function ask(request: object, waitMs?: number) {
    return (await send([`${JSON.stringify(request)}\n`], waitMs)).results[0];
  }

  return { device, radio, stored, send, wait, ask };
}
