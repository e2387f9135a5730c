// Improv over serial, with which a browser installer gives a device its Wi-Fi: https://www.improv-wifi.com/serial/
import { decodeUtf8, encodeUtf8 } from "../base/text/utf8";
import type { Console } from "../console/console";
import { encodeFrame, type Frame, type FrameOutput } from "./improv-frames";
import { credentialsFault, type Station } from "./station";
import { VERSION } from "./version";

const TYPE = Object.freeze({ state: 1, error: 2, command: 3, result: 4 });
const STATE = Object.freeze({ ready: 2, provisioning: 3, provisioned: 4 });
const ERROR = Object.freeze({ none: 0, invalidPacket: 1, unknownCommand: 2, unableToConnect: 3, unknown: 0xff });
const COMMAND = Object.freeze({ wifiSettings: 1, state: 2, info: 3, scan: 4, deviceName: 6, networkState: 7 });
const NETWORK_FLAG = Object.freeze({ online: 1, hasWifi: 2 });
/** An installer offers an update, which erases nothing, if its manifest has this name. */
const FIRMWARE = "Porthole";

interface Chip {
  chipId?(): string;
  chipFamily?(): string;
}

/** Answers a client's commands. It writes nothing until it is spoken to, so a terminal never sees a frame. */
export class Improv {
  private isScanning = false;

  constructor(
    private readonly station: Station,
    private readonly console: Console,
    private readonly output: FrameOutput,
    private readonly chip: Chip,
  ) {}

  /** Never throws. */
  receive({ type, data }: Frame): void {
    // The other types are a device's own, which come back on a port that echoes.
    if (type !== TYPE.command) return;
    // A client waits for each answer, so only a flood is dropped.
    if (this.console.isFarBehind) return;
    if (!data || data[1] !== data.length - 2) return this.sendError(ERROR.invalidPacket);
    this.sendError(ERROR.none);
    this.run(data[0], data.subarray(2)).catch(() => this.sendError(ERROR.unknown));
  }

  private async run(command: number, data: Uint8Array): Promise<void> {
    const { station, chip } = this;
    const name = chip.chipId?.() ?? FIRMWARE;
    if (command === COMMAND.wifiSettings) return this.provision(data);
    if (command === COMMAND.state) return this.reportState();
    if (command === COMMAND.scan) return this.scan();
    if (command === COMMAND.info) return this.sendResult(command, [FIRMWARE, VERSION, chip.chipFamily?.() ?? "", name]);
    // With data it would set the name, and a device stores none.
    if (command === COMMAND.deviceName && !data.length) return this.sendResult(command, [name]);
    if (command !== COMMAND.networkState) return this.sendError(ERROR.unknownCommand);
    return this.sendResult(command, [`${NETWORK_FLAG.hasWifi | (station.isUp ? NETWORK_FLAG.online : 0)}`]);
  }

  private reportState(): void {
    const { station } = this;
    this.sendState();
    // A result with no URL: the device has no page to visit.
    if (station.isUp) void this.sendResult(COMMAND.state, []);
    // Opening the port resets many boards, so the client asks while the stored network is still being joined.
    else if (!station.isTrying) station.onJoined = () => this.sendState();
  }

  private async provision(data: Uint8Array): Promise<void> {
    const { station } = this;
    const passwordAt = 1 + data[0];
    const ssid = stringAt(data, 0);
    const password = stringAt(data, passwordAt);
    if (ssid === undefined || password === undefined) return this.sendError(ERROR.invalidPacket);
    // An installer has words for this error, and only a number for the others.
    if (credentialsFault(ssid, password)) return this.sendError(ERROR.unableToConnect);
    const trial = station.tryNetwork(ssid, password);
    this.sendState();
    const hasJoined = await trial.finally(() => this.sendState());
    return hasJoined ? this.sendResult(COMMAND.wifiSettings, []) : this.sendError(ERROR.unableToConnect);
  }

  private async scan(): Promise<void> {
    // The list that is on its way answers this request too.
    if (this.isScanning) return;
    this.isScanning = true;
    try {
      for (const { ssid, rssi, secured } of (await this.station.scan()).networks) {
        await this.sendResult(COMMAND.scan, [ssid, `${rssi}`, secured ? "YES" : "NO"]);
      }
      void this.sendResult(COMMAND.scan, []);
    } finally {
      this.isScanning = false;
    }
  }

  private sendState(): void {
    const { isUp, isTrying } = this.station;
    void this.send(TYPE.state, [isTrying ? STATE.provisioning : isUp ? STATE.provisioned : STATE.ready]);
  }

  private sendError(error: number): void {
    void this.send(TYPE.error, [error]);
  }

  private sendResult(command: number, strings: readonly string[]): Promise<void> {
    return this.send(TYPE.result, encodeResult(command, strings));
  }

  private send(type: number, data: ArrayLike<number>): Promise<void> {
    return this.console.inTurn(() => this.output.write(encodeFrame(type, data)));
  }
}

/** A string has its length before it. Undefined if it is cut short or is not UTF-8. */
function stringAt(data: Uint8Array, at: number): string | undefined {
  const end = at + 1 + data[at];
  return end <= data.length ? decodeUtf8(data.subarray(at + 1, end)) : undefined;
}

function encodeResult(command: number, strings: readonly string[]): Uint8Array {
  const encoded = strings.map(encodeUtf8);
  const data = new Uint8Array(encoded.reduce((sum, bytes) => sum + 1 + bytes.length, 2));
  data[0] = command;
  data[1] = data.length - 2;
  let at = 2;
  for (const bytes of encoded) {
    data[at++] = bytes.length;
    data.set(bytes, at);
    at += bytes.length;
  }
  return data;
}
