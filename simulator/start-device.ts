// `startDevice` on Node: the same device as on a chip, in a virtual device's folder.
import { createInterface, type Interface } from "node:readline";
import type { Readable, Writable } from "node:stream";
import { setImmediate as nextTurn } from "node:timers/promises";
import type { Write } from "../modules/console/console";
import { Device, type DeviceOptions } from "../modules/device/device";
import { DEFAULT_FOLDER, VirtualDevice } from "./device";
import { parseFixedAnswer, withFixedAnswers } from "./fixed-answers";
import { printable } from "./json-text";

export type { AppSettings, Command, Device, DeviceOptions, StartDevice } from "../modules/device/device";

export interface NodeDeviceOptions {
  /** The virtual device, as for `--device`: `.porthole` unless given. */
  readonly folder?: string;
  readonly flashBytes?: number;
  /** Each as `--resolve` takes it, such as `api.example.com:443=127.0.0.1:8443`. */
  readonly resolve?: readonly string[];
  /** PEM certificates to trust beside Node's roots and `tls_ca`. */
  readonly roots?: string;
  /** The console's JSON lines: stdin and stdout unless given. The device goes on when its input ends. */
  readonly input?: Readable;
  readonly output?: Writable;
}

export class NodeDevice<Key extends string = string> extends Device<Key> {
  private readonly lines: Interface;
  private isClosed = false;

  /** @internal */
  constructor(
    private readonly virtual: VirtualDevice,
    options: DeviceOptions<Key>,
    { resolve = [], roots, input = process.stdin, output = process.stdout }: NodeDeviceOptions,
  ) {
    const write: Write = (text) => new Promise((done) => output.write(printable(text), () => done()));
    const ports = virtual.createPorts({ roots, namespace: options.namespace });
    const answers = resolve.map(parseFixedAnswer);
    super({ ports: withFixedAnswers(ports, answers), openConsole: () => write, staysOn: true }, options);
    this.lines = createInterface({ input });
    void this.read();
  }

  /** Stops reading the console and ends every call. Resolves once all is stored, a renewed token included. */
  async close(): Promise<void> {
    this.isClosed = true;
    this.lines.close();
    this.fleet.stop();
    this.console.cancel();
    await this.porthole.close();
    // Cancelled calls release their files as their promises settle.
    await nextTurn();
    this.virtual.close();
  }

  /** Reads only as fast as replies are written, because the console ignores a sender that is far ahead. */
  private async read(): Promise<void> {
    for await (const line of this.lines) {
      if (this.isClosed) return;
      this.receive(Buffer.from(`${line}\n`));
      await this.console.written;
    }
  }
}

/** Starts the device that an app starts on a chip. `where` has what only Node needs to be told. */
export function startDevice<Key extends string = never>(
  options: DeviceOptions<Key> = {},
  where: NodeDeviceOptions = {},
): NodeDevice<Key> {
  const virtual = new VirtualDevice(where.folder ?? DEFAULT_FOLDER, where.flashBytes);
  try {
    return new NodeDevice(virtual, options, where);
  } catch (error) {
    virtual.close();
    throw error;
  }
}
