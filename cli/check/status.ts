// The tests that rest on the console's `status`: the device, its memory, Wi-Fi and the clock.
import { setTimeout as sleep } from "node:timers/promises";
import { SHARES } from "../../modules/base/memory/shares";
import type { ClockStatus } from "../../modules/device/clock";
import type { StationStatus } from "../../modules/device/station";
import { failed, type Finding, kilobytes, noted, passed, skipped } from "./finding";
import type { Subject } from "./subject";

/** Any member may be missing: earlier releases say less, and an app on a bare `Console` has no `status` of ours. */
export interface Status {
  readonly version?: string;
  readonly chip_id?: string;
  readonly uptime_ms?: number;
  readonly last_reset?: string;
  readonly heap?: { readonly free_bytes: number; readonly free_slots: number; readonly system_free_bytes?: number };
  readonly memory?: { readonly budget_bytes: number; readonly used_bytes: number };
  readonly wifi?: StationStatus;
  readonly clock?: ClockStatus;
  readonly fleet?: {
    readonly state: "unconfigured" | "waiting" | "applied" | "unchanged" | "refused" | "failed";
    readonly url?: string;
    readonly serial?: number | null;
    readonly problem?: string;
  };
  readonly storage?: { readonly ready: boolean; readonly problem?: string; readonly free_bytes?: number | null };
}

export const UNREPORTED = "This firmware does not report it.";

/** How long a board that has just started gets to join its network and set its clock. */
const SETTLE_MS = 20_000;
const POLL_MS = 250;
/** The budget that one https call takes. */
const HTTPS_BYTES = 54 * 1024;
/** A TLS record needs this much of the system heap in one block. */
const RECORD_BYTES = 16 * 1024;
const WEAK_RSSI = -80;
const MAX_CLOCK_ERROR_MS = 3_600_000;

const BAD_RESETS = new Map([
  ["brownout", ["its supply voltage dipped", "Use a stronger power supply, or a shorter USB cable."]],
  ["watchdog", ["a task hung", "If that happens again, look for a loop in the app, or report it."]],
  ["crash", ["native code crashed", "If that happens again, report it."]],
  ["script-abort", ["its script failed or ran out of memory", "If that happens again, run the app in xsbug."]],
]);

function isSettling({ wifi, clock }: Status): boolean {
  if (wifi?.state === "up") return clock?.set === false && !clock.problem;
  return (wifi?.state === "joining" || wifi?.state === "waiting") && !wifi.problem;
}

/** The status, once the first attempts at Wi-Fi and the clock are over, or have had their time. */
export async function readStatus(subject: Subject, onWait: () => void): Promise<Status> {
  if (!subject.has("status")) return {};
  let status = await subject.require<Status>("status");
  const deadline = Number(status.uptime_ms) + SETTLE_MS;
  if (isSettling(status)) onWait();
  for (let polls = 0; isSettling(status) && Number(status.uptime_ms) < deadline; polls++) {
    if (polls * POLL_MS >= SETTLE_MS) break;
    await sleep(POLL_MS);
    status = await subject.require<Status>("status");
  }
  return status;
}

export function checkDevice({ isVirtual, options }: Subject, { version, chip_id, last_reset }: Status): Finding {
  const where = isVirtual ? `The virtual device in ${options.device}` : `The board on ${options.port}`;
  const chip = chip_id && !isVirtual ? ` (chip ${chip_id})` : "";
  const text = `${where}${chip} ${version ? `runs Porthole ${version}` : "answers, but does not say its version"}.`;
  const [cause, advice] = BAD_RESETS.get(last_reset ?? "") ?? [];
  return cause ? noted("device", `${text} It last restarted because ${cause}.`, advice) : passed("device", text);
}

export function checkMemory({ memory, heap }: Status): Finding {
  if (!memory && !heap) return skipped("memory", UNREPORTED);
  const advice = "Check again when no call is running. If it lasts, restart the board; if it returns, the app leaks.";
  const { request } = SHARES;
  if (heap && (heap.free_bytes < request.bytes || heap.free_slots < request.slots)) {
    const free = `${kilobytes(heap.free_bytes)} and ${heap.free_slots} slots`;
    const needed = `${kilobytes(request.bytes)} and ${request.slots}`;
    return failed("memory", `The script heap has ${free} free, and a call needs ${needed}.`, advice);
  }
  const block = heap?.system_free_bytes ?? Infinity;
  if (block < RECORD_BYTES) {
    return failed("memory", `The system's largest free block has ${kilobytes(block)}, too little for https.`, advice);
  }
  const text = [
    memory && `Calls have ${kilobytes(memory.budget_bytes)} to work in.`,
    heap && `The script heap has ${kilobytes(heap.free_bytes)} and ${heap.free_slots} slots free.`,
  ].join(" ");
  if (!memory || memory.budget_bytes >= HTTPS_BYTES) return passed("memory", text);
  return noted("memory", `${text} An https call needs ${kilobytes(HTTPS_BYTES)}.`, "Raise the app's memoryBytes.");
}

export function isOffline({ wifi }: Status): boolean {
  return !!wifi && wifi.state !== "up" && wifi.state !== "no-radio";
}

export function checkWifi(subject: Subject, { wifi }: Status): Finding {
  if (!wifi) return skipped("Wi-Fi", UNREPORTED);
  const { state, ssid, address, rssi, problem } = wifi;
  const network = ssid ? `"${ssid}"` : "its network";
  const configure = subject.type('wifi {"ssid": "NAME", "password": "PASSWORD"}');
  if (state === "no-radio") return passed("Wi-Fi", "The device has no radio, and uses this computer's network.");
  if (state === "unconfigured") return failed("Wi-Fi", "No network is set.", `To set one, ${configure}.`);
  if (state === "up") {
    const signal = rssi === undefined ? "" : `, with a signal of ${rssi} dBm`;
    const text = `The board is on ${network}${address ? ` as ${address}` : ""}${signal}.`;
    if (rssi === undefined || rssi > WEAK_RSSI) return passed("Wi-Fi", text);
    return noted("Wi-Fi", `${text} That is weak.`, "Move the board closer to the access point.");
  }
  const advice = `Check that the network is in range and has 2.4 GHz. To correct its name or password, ${configure}.`;
  if (problem) return failed("Wi-Fi", `The board is not on ${network}. ${problem}`, advice);
  return failed("Wi-Fi", `The board is still joining ${network}.`, `Check again in a minute. ${advice}`);
}

export function checkClock(subject: Subject, status: Status): Finding {
  const { clock } = status;
  if (!clock) return skipped("clock", UNREPORTED);
  const useAnother = `To use another time server, ${subject.edit("--ntp-server NAME")}.`;
  const advice = `Check that the network lets UDP port 123 out. ${useAnother}`;
  if (!clock.set) {
    if (isOffline(status)) return skipped("clock", "The clock is set from the network, so it needs Wi-Fi first.");
    const cause = clock.problem ?? "The time server has not answered yet.";
    return failed("clock", `The clock is not set, so https cannot work. ${cause}`, advice);
  }
  const text = `The time is ${clock.time}.`;
  if (Math.abs(Date.parse(clock.time ?? "") - Date.now()) > MAX_CLOCK_ERROR_MS) {
    const both = `The device says that it is ${clock.time}, and this computer ${new Date().toISOString()}.`;
    return failed("clock", both, `If the computer is right, the device's time server is wrong. ${useAnother}`);
  }
  if (!clock.problem) return passed("clock", text);
  return noted("clock", `${text} The last attempt to correct it failed. ${clock.problem}`, advice);
}
