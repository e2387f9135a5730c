// The networks in range. Anyone nearby chooses how many there are and what they are called.
import { Failure, messageOf } from "../base/failure";
import { type HeapShare, heapHasRoom } from "../base/memory/shares";
import type { Closable, Ports } from "../base/ports";
import { decodeText } from "../base/text/decode-text";
import { replaceEach } from "../base/text/replace";

export interface Network {
  readonly ssid: string;
  readonly rssi: number;
  readonly secured: boolean;
}

export interface ScanResult {
  /** Strongest first, each name once. */
  readonly networks: Network[];
  /** Weaker networks were left out. */
  truncated: boolean;
  /** Why there can be none. */
  readonly problem?: string;
}

export type OnFound = (ssid: Uint8Array, rssi: number, secured: boolean) => void;

export interface Scanner {
  /** Reports each access point and then the end, in a later turn. Throws while the radio is joining a network. */
  scan(onFound: OnFound, onDone: () => void): void;
}

const MAX_NETWORKS = 24;
/** A scan takes about three seconds, after the join that it may have to wait for. Improv's clients wait for 30. */
const SCAN_TIMEOUT_MS = 20_000;
const RETRY_MS = 250;
/** Calls may have started since the scan did, so the list grows only while this much is left to write it out. */
const WRITING_SHARE: HeapShare = Object.freeze({ slots: 300, bytes: 3072 });
/** Control characters, and the marks that reorder text or break a line. */
const UNPRINTABLE = /[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]/;

export function scanNetworks(radio: Scanner, ports: Ports): Promise<ScanResult> {
  return new Promise((resolve, reject) => {
    const result: ScanResult = { networks: [], truncated: false };
    let retry: Closable | undefined;
    let problem = "it did not finish";
    const deadline = ports.startTimer(SCAN_TIMEOUT_MS, () => {
      retry?.close();
      reject(new Failure("Busy", `The radio could not scan: ${problem}.`, "Try again.", true));
    });
    function start(): void {
      try {
        radio.scan(
          (ssid, rssi, secured) => {
            // All are reported in one turn, so no time goes on the name of one that cannot make the list.
            if (result.truncated && rssi <= (result.networks[result.networks.length - 1]?.rssi ?? Infinity)) return;
            add(result, { ssid: printableName(ssid), rssi, secured }, ports);
          },
          () => (deadline.close(), resolve(result)),
        );
      } catch (error) {
        problem = messageOf(error);
        retry = ports.startTimer(RETRY_MS, start);
      }
    }
    start();
  });
}

function printableName(ssid: Uint8Array): string {
  return replaceEach(decodeText(ssid), UNPRINTABLE, () => "\ufffd");
}

function add(result: ScanResult, found: Network, ports: Ports): void {
  const { networks } = result;
  // A hidden network has no name.
  if (!found.ssid) return;
  const twinAt = networks.findIndex((it) => it.ssid === found.ssid);
  if (twinAt >= 0) {
    const [twin] = networks.splice(twinAt, 1);
    // An open twin must not keep an installer from asking for the password.
    found = { ssid: twin.ssid, rssi: Math.max(twin.rssi, found.rssi), secured: twin.secured || found.secured };
  }
  const weakerAt = networks.findIndex((it) => it.rssi < found.rssi);
  networks.splice(weakerAt < 0 ? networks.length : weakerAt, 0, found);
  if (twinAt < 0 && (networks.length > MAX_NETWORKS || !heapHasRoom(ports, WRITING_SHARE))) {
    networks.pop();
    result.truncated = true;
  }
}
