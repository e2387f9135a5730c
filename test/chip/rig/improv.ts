// The device, as a browser installer uses it.
import { COMMAND, type Heard, wifiSettings } from "../../support/improv";
import type { Device } from "./device";
import { WIFI } from "./network/network";

/** As long as Improv's JavaScript SDK waits. */
const ANSWER_MS = 30_000;

/** Sends a frame, and gives those that answer it, up to an error or the one that `isLast`. */
export async function exchange(device: Device, request: Buffer, isLast: (frame: Heard) => unknown) {
  device.write(request);
  await device.until("Improv answer", () => device.frames.some((it) => it.error || isLast(it)), ANSWER_MS);
  return device.frames.splice(0);
}

/** Gives a device from `switchOn` its Wi-Fi by Improv, and waits until it is online. Throws if it refuses. */
export async function giveWifi(device: Device, { ssid, password } = WIFI) {
  const frames = await exchange(device, wifiSettings(ssid, password), (it) => it.command === COMMAND.wifiSettings);
  if (frames.some((it) => it.error)) throw new Error(`Improv answered ${JSON.stringify(frames)}`);
  await device.untilOnline();
}
