// The bytes to and from a running device: a serial port, or the TCP port of the firmware on the desktop.
import { connect } from "node:net";
import { messageOf } from "../../modules/base/failure";
import { UsageError } from "../io";

export interface Wire {
  /** What the other side can take. A serial port has no flow control. */
  readonly bytesPerSecond: number;
  write(bytes: Buffer): Promise<void>;
  close(): Promise<void>;
}

export interface WireListener {
  onData(bytes: Buffer): void;
  /** The cable was pulled, or the other side hung up. */
  onEnd(): void;
}

const BAUD = 115_200;
const BITS_PER_BYTE = 10;
const READ_BYTES = 4096;
const LOOPBACK = /^tcp:\/\/(?:(127\.0\.0\.1|localhost)|\[(::1)\]):(\d{1,5})\/?$/i;

const CAUSES: readonly (readonly [RegExp, string])[] = [
  [/Cannot lock port|resource busy|Access denied/i, "is busy. Close the terminal or other program that has it open."],
  [/No such file|File not found/i, "does not exist. Check the cable and the port's name."],
  [/Permission denied/i, "may not be opened by this user. On Linux, join the group that owns it, often dialout."],
  [/Inappropriate ioctl|Is a directory|not supported by device/i, "is not a serial port."],
  [/ECONNREFUSED/, "refused the connection. Start the firmware with that consolePort."],
];

async function openSerial(path: string, listener: WireListener): Promise<Wire> {
  // Native code, which no other command needs.
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  const { autoDetect } = require("@serialport/bindings-cpp") as typeof import("@serialport/bindings-cpp");
  // A board resets when DTR and RTS differ. Unix raises both at once, and this has Windows leave both down.
  const port = await autoDetect().open({ path, baudRate: BAUD, hupcl: false, lock: true });
  void (async () => {
    for (;;) {
      const { buffer, bytesRead } = await port.read(Buffer.alloc(READ_BYTES), 0, READ_BYTES);
      listener.onData(buffer.subarray(0, bytesRead));
    }
  })().catch(() => listener.onEnd());
  return {
    bytesPerSecond: BAUD / BITS_PER_BYTE,
    write: (bytes) => port.write(bytes),
    close: () => port.close().catch(() => {}),
  };
}

function openTcp(name: string, listener: WireListener): Promise<Wire> {
  const [, ipv4, ipv6, port] = LOOPBACK.exec(name) ?? [];
  if (!(Number(port) >= 1 && Number(port) <= 0xffff)) {
    throw new UsageError("--port takes a serial port, or tcp://127.0.0.1:PORT for the firmware on this computer.");
  }
  return new Promise((resolve, reject) => {
    const socket = connect({ host: ipv4 ? "127.0.0.1" : ipv6, port: Number(port), noDelay: true }, () => {
      socket.on("data", listener.onData).on("close", () => listener.onEnd());
      resolve({
        bytesPerSecond: Infinity,
        write: (bytes) => new Promise((done, fail) => socket.write(bytes, (error) => (error ? fail(error) : done()))),
        close: async () => void socket.destroy(),
      });
    });
    socket.on("error", reject);
  });
}

/** `name` is what `--port` was given. */
export async function openWire(name: string, listener: WireListener): Promise<Wire> {
  const opening = name.includes("://") ? openTcp(name, listener) : openSerial(name, listener);
  return opening.catch((error) => {
    const cause = CAUSES.find(([pattern]) => pattern.test(messageOf(error)))?.[1];
    throw new Error(`${name} ${cause ?? `cannot be opened: ${messageOf(error)}`}`, { cause: error });
  });
}
