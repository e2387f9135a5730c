import { isClockSet } from "../base/clock";
import { invalidInput } from "../base/failure";
import type { Ports } from "../base/ports";
import type { CommandTable } from "../console/commands";
import { type Command, Console, type ConsoleOptions, type Write } from "../console/console";
import { clearTemporaryFiles } from "../files/temporary";
import { Fleet } from "../fleet/fleet";
import { Porthole, type PortholeOptions } from "../porthole";
import { Clock, type TimeSource } from "./clock";
import { formatCommand, requireConfirmation, requireNoArguments, storageStatus, wifiCommand } from "./commands";
import { Condition } from "./condition";
import { Improv } from "./improv";
import type { Frame, FrameOutput, SerialInput } from "./improv-frames";
import { eraseAll } from "./reset";
import { AppSettings, settingsCommand } from "./settings";
import { type OpenRadio, Station } from "./station";
import { rawSettings } from "./transfer/place";
import { Transfer } from "./transfer/transfer";
import { VERSION } from "./version";

export type { AppSettings, Command };

export interface DeviceOptions<Key extends string = string> extends Omit<PortholeOptions, "ports"> {
  /** Tool groups and optional parts, such as `useCredentials`. Each brings its console command, if it has one. */
  readonly parts?: readonly ((porthole: Porthole) => unknown)[];
  /** The names of the app's own NVS keys: 1 to 15 letters, digits, `_` or `-`. */
  readonly keys?: readonly Key[];
}

/** `startDevice`, for an app that is handed the one of the host that it runs on. */
export type StartDevice = <Key extends string = never>(options?: DeviceOptions<Key>) => Device<Key>;

/** @internal What a device runs on. A computer has a network and a clock already, so it has no radio or time source. */
export interface DeviceHost {
  readonly ports: Ports;
  readonly openRadio?: OpenRadio;
  readonly timeSource?: TimeSource;
  /** Gives the way to write to the console. Nothing is received before this returns, and frames only on a serial port. */
  openConsole(porthole: Porthole, input: SerialInput): Write;
  /** Where its console differs from a board's. Called once the parts are in use. */
  consoleOptions?(porthole: Porthole): Omit<ConsoleOptions, "porthole" | "write">;
  /** False for a command that does one thing and ends, and so starts no work of its own. */
  readonly staysOn: boolean;
  /** Starts the app again from its beginning. */
  restart?(): void;
  chipId?(): string;
  chipFamily?(): string;
  /** The host's own members of the `status` command's answer. */
  status?(ports: Ports): object;
}

/** Porthole with Wi-Fi, the clock, storage and the owner's console, running. */
export class Device<Key extends string = string> {
  private static readonly commands = Object.freeze<CommandTable<Device>>({
    status: (_, device) => device.status(),
    wifi: (request, { station }) => wifiCommand(request, station),
    scan: (request, { station }) => (requireNoArguments(request), station.scan()),
    format: (request, { host }) => formatCommand(request, host.ports.files),
    fleet: (request, { fleet }) => fleet.command(request),
    restart: (request, device) => device.restart(request),
    reset: (request, device) => device.reset(request),
    backup: (request, device) => (device.transfer ??= new Transfer(device)).backup(request),
    restore: (request, device) => (device.transfer ??= new Transfer(device)).restore(request),
  });

  readonly porthole: Porthole;
  readonly settings: AppSettings<Key>;
  /** @internal */
  protected readonly console: Console;
  /** @internal */
  protected readonly fleet: Fleet;
  private readonly clock: Clock;
  private readonly station: Station;
  private readonly isOnline = new Condition(() => this.station.isUp && this.clock.hasTried);
  private readonly hasTime = new Condition(() => isClockSet(this.porthole.ports.now()));
  /** @internal Set once the reply that announces a restart is on its way. Input is ignored from then on. */
  isRestarting = false;
  private readonly startedAt: number;
  private transfer?: Transfer;
  private improv?: Improv;
  private statusCount = 0;

  /** @internal */
  constructor(
    private readonly host: DeviceHost,
    { parts = [], keys = [], ...options }: DeviceOptions<Key>,
  ) {
    const { ports } = host;
    this.startedAt = ports.ticks();
    this.settings = new AppSettings(ports.settings, keys);
    const porthole = (this.porthole = new Porthole({ ...options, ports }));
    // Storage that several processes share may hold another's unfinished file, so its host does the clearing.
    if (!ports.instance) clearTemporaryFiles(ports.files);
    this.fleet = new Fleet(porthole, host.staysOn ? this : undefined);
    for (const part of parts) part(porthole);

    this.clock = new Clock(ports, host.timeSource, () => this.onChanged());
    this.station = new Station(ports, host.openRadio, () => {
      void this.clock.sync();
      this.onChanged();
    });
    const given = host.consoleOptions?.(porthole);
    this.console = new Console({
      porthole,
      callsAtOnce: ports.limits.activeCalls,
      ordersCallsWithoutId: true,
      ...given,
      write: host.openConsole(porthole, this),
      device: this,
      commands: {
        ...(keys.length > 0 && { settings: settingsCommand(this.settings) }),
        ...porthole.commands,
        ...given?.commands,
      },
    });
    void this.announce({ type: "ready" });
    this.fleet.start(!!host.openRadio);
  }

  /**
   * Resolves when the network is up and the clock is set, which https needs. On a network whose time server does not
   * answer, it resolves after the first attempt. Call it again to wait for a network that was lost.
   */
  online(): Promise<void> {
    return this.isOnline.wait();
  }

  /** Resolves when `porthole.ports.now()` gives the real time. */
  clockSet(): Promise<void> {
    return this.hasTime.wait();
  }

  /** Adds a command to the owner's console. It may return a promise, and others go on meanwhile. Throws if the name is taken. */
  addCommand(name: string, command: Command): void {
    this.console.addCommand(name, command);
  }

  /** Writes `{"event": event}` to the console. Resolves when the line is written, or dropped because nothing reads. */
  announce(event: object): Promise<void> {
    return this.console.announce(event);
  }

  /** @internal Takes the console's input. */
  receive(bytes: Uint8Array): void {
    if (!this.isRestarting) this.console.receive(bytes);
  }

  /** @internal */
  receiveFrame(frame: Frame, output: FrameOutput): void {
    if (!this.isRestarting) (this.improv ??= new Improv(this.station, this.console, output, this.host)).receive(frame);
  }

  /** @internal */
  get commandNames(): string[] {
    return Object.keys(Device.commands);
  }

  /** @internal */
  runCommand(name: string, request: Record<string, unknown>): unknown {
    return Device.commands[name](request, this as Device, name);
  }

  /** @internal Ends every call, those that wait in the console too, and starts no more. Resolves once all is stored. */
  halt(): Promise<void> {
    this.porthole.registry.halt();
    this.fleet.stop();
    this.console.cancel();
    return this.porthole.close();
  }

  /** @internal Restarts once the replies so far are written, where the host can. Gives the reply that says so. */
  restartSoon(): object {
    const { host } = this;
    if (!host.restart) return { restarting: false, hint: "End this program, and start it again." };
    this.isRestarting = true;
    this.console.afterReplies(() => host.restart?.());
    return { restarting: true };
  }

  private restart(request: Record<string, unknown>): Promise<object> {
    requireNoArguments(request);
    if (!this.host.restart) throw invalidInput("This program cannot restart itself.", "End it, and start it again.");
    return this.halt().then(() => this.restartSoon());
  }

  private async reset(request: Record<string, unknown>): Promise<object> {
    requireConfirmation(request, "reset", "A reset removes every key, file, history and audit entry for good.");
    const { ports } = this.host;
    const keys = rawSettings(ports);
    await this.halt();
    await eraseAll(ports, keys);
    return this.restartSoon();
  }

  private onChanged(): void {
    this.isOnline.check();
    this.hasTime.check();
  }

  private status(): object {
    const { ports, budget } = this.porthole;
    return {
      version: VERSION,
      chip_id: this.host.chipId?.() ?? null,
      uptime_ms: Math.floor(ports.ticks() - this.startedAt),
      // `--port` tells a restart by it.
      status_count: ++this.statusCount,
      ...this.host.status?.(ports),
      memory: { budget_bytes: budget.size, used_bytes: budget.used, peak_bytes: budget.peak },
      wifi: this.station.status(),
      clock: this.clock.status(),
      storage: storageStatus(ports.files),
      fleet: this.fleet.status(),
    };
  }
}
