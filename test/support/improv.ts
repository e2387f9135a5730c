// A client's side of Improv over serial, written from the specification. It shares no code with the device's.

const HEADER = Buffer.from("IMPROV\x01");
const [TYPE_AT, LENGTH_AT, DATA_AT] = [7, 8, 9];

export const COMMAND = { wifiSettings: 1, state: 2, info: 3, scan: 4, hostname: 5, deviceName: 6, networkState: 7 };
export const STATE = { ready: { state: 2 }, provisioning: { state: 3 }, provisioned: { state: 4 } };
export const ERROR = {
  none: { error: 0 },
  invalidPacket: { error: 1 },
  unknownCommand: { error: 2 },
  unableToConnect: { error: 3 },
  unknown: { error: 0xff },
};

/** A device's frame: a state, an error, or the result of a command. */
export interface Heard {
  state?: number;
  error?: number;
  command?: number;
  strings?: string[];
}

const sumOf = (bytes: Uint8Array) => bytes.reduce((sum, byte) => sum + byte, 0) & 0xff;

export function frame(type: number, data: Iterable<number>) {
  const bytes = Buffer.of(...HEADER, type, [...data].length, ...data);
  return Buffer.of(...bytes, sumOf(bytes));
}

export function withLengths(...strings: (string | Uint8Array)[]) {
  return strings.flatMap((it) => [Buffer.byteLength(it), ...Buffer.from(it)]);
}

/** With the line feed that the JavaScript SDK puts after it. */
export function rpc(command: number, data: number[] = []) {
  return Buffer.of(...frame(3, [command, data.length, ...data]), 0x0a);
}

export function wifiSettings(ssid: string | Uint8Array, password: string) {
  return rpc(COMMAND.wifiSettings, withLengths(ssid, password));
}

/** Splits a device's output into lines and frames. As for a browser, a frame counts only at the start of a line. */
export class OutputReader {
  private unread = Buffer.alloc(0);

  constructor(
    private readonly onLine: (line: string) => void,
    private readonly onFrame: (frame: Heard) => void,
  ) {}

  read(bytes: Uint8Array) {
    this.unread = Buffer.concat([this.unread, bytes]);
    while (true) {
      const { unread } = this;
      const isFrame = HEADER.equals(unread.subarray(0, HEADER.length));
      const end = isFrame ? DATA_AT + (unread[LENGTH_AT] ?? Infinity) : unread.indexOf("\n");
      if (end < 0 || end >= unread.length) return;
      this.unread = unread.subarray(end + 1);
      const line = isFrame ? "" : unread.toString("utf8", 0, end).trim();
      if (line) this.onLine(line);
      if (isFrame) this.onFrame(decode(unread.subarray(0, end), unread[end]));
    }
  }
}

function decode(bytes: Buffer, checksum: number): Heard {
  const [type, data] = [bytes[TYPE_AT], bytes.subarray(DATA_AT)];
  const isSound = sumOf(bytes) === checksum;
  if (isSound && type === 1 && data.length === 1) return { state: data[0] };
  if (isSound && type === 2 && data.length === 1) return { error: data[0] };
  const strings: string[] = [];
  let at = 2;
  for (; at < data.length; at += 1 + data[at]) {
    strings.push(new TextDecoder("utf-8", { fatal: true }).decode(data.subarray(at + 1, at + 1 + data[at])));
  }
  if (isSound && type === 4 && data[1] === data.length - 2 && at === data.length) return { command: data[0], strings };
  throw new Error(`The device sent a bad frame: ${bytes.toString("hex")}`);
}
