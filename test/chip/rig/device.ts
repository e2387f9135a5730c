// The firmware on the rig, as a test uses it: through its console.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { runCli } from "../../support/cli";
import { type Heard, OutputReader } from "../../support/improv";
import { scratchFolder } from "../../support/loopback";
import { type Board, C3 } from "./boards";
import type { Firmware } from "./build";
import { type Boot, Emulator, Reset } from "./emulator";
import { Flash } from "./flash";
import { MAX_MESSAGE_BYTES, type Meters, readMeters, ResetReason, ToChip, ToDriver, words } from "./messages";
import { Network, WIFI } from "./network/network";
import { Profile } from "./profile";
import { compileScript } from "./script";

export const HOST = "api.example.test";

/** All in the chip's time. A call may be given ten minutes. */
const BOOT_MS = 30_000;
const REPLY_MS = 660_000;
const POLL_MS = 250;

const running = new Set<Device>();

/** For a suite's `after.each`. */
export function switchOffAll() {
  for (const device of running) device.switchOff();
}

export function firmware(): Firmware {
  const linked = process.env.PORTHOLE_CHIP_FIRMWARE;
  if (!linked) throw new Error("These tests run through `npm run test:chip`.");
  return JSON.parse(linked);
}

/** A new flash, with the image that `porthole nvs set` writes for the rig's Wi-Fi, `*.example.test` and `options`. */
export function provision(...options: string[]) {
  return provisionFor(firmware(), ...options);
}

/** The same for another build. */
export async function provisionFor({ partitionTable }: Firmware, ...options: string[]) {
  const image = join(scratchFolder(), "nvs.bin");
  const usual = ["--wifi-ssid", WIFI.ssid, "--wifi-password", WIFI.password, "--allow", "*.example.test"];
  const { status, stderr } = await runCli(["nvs", "set", image, ...usual, ...options]);
  if (status !== 0) throw new Error(stderr);
  return Flash.programmed(partitionTable, readFileSync(image));
}

export interface BootOptions {
  readonly board?: Board;
  readonly flash?: Flash;
  readonly resetReason?: ResetReason;
  /** Runs before the chip does. */
  prepare?(network: Network): void;
}

/** The flash of a board that has the firmware and nothing else. */
export function blankFlash() {
  return Flash.programmed(firmware().partitionTable, Buffer.alloc(0));
}

/** Boots, and waits only until the console is open. */
export async function switchOn({ board = C3, flash, resetReason = ResetReason.PowerOn, prepare }: BootOptions = {}) {
  const device = new Device({ firmware: firmware(), board, flash: flash ?? (await provision()), resetReason, seed: 1 });
  prepare?.(device.network);
  await device.untilReady();
  return device;
}

/** Boots, and waits until the device is on the network and has asked the time. */
export async function boot(options?: BootOptions) {
  const device = await switchOn(options);
  await device.untilOnline();
  return device;
}

export class Device {
  readonly flash: Flash;
  readonly network: Network;
  /** The console's lines that answer no request. */
  readonly events: object[] = [];
  /** The Improv frames that it has sent, and that no test has taken. */
  readonly frames: Heard[] = [];
  /** Gets all that the UART sends. */
  onOutput?: (bytes: Buffer) => void;
  private readonly chip: Emulator;
  private readonly output = new OutputReader(
    (line) => this.onLine(line),
    (frame) => this.frames.push(frame),
  );
  private readonly replies = new Map<number | undefined, string>();
  private lastId = 0;
  private meters?: Meters;
  private profiler?: Profile;

  constructor(private readonly boot: Boot) {
    this.flash = boot.flash;
    this.chip = new Emulator(boot, (kind, content) => {
      if (kind === ToDriver.Console) this.onConsole(content);
      if (kind === ToDriver.Packet) this.network.onPacket(content);
      if (kind === ToDriver.Join) this.network.onJoin(content);
      if (kind === ToDriver.Scan) this.network.onScan();
      this.profiler?.onMessage(kind, content);
      if (kind === ToDriver.Meters) this.meters = readMeters(content);
    });
    this.network = new Network(this.chip);
    running.add(this);
  }

  /** Sends a request and gives its result. */
  send(request: object) {
    const result = this.sendText(JSON.stringify(request).slice(1, -1)).then((line) => JSON.parse(line).result);
    // A test that fails may leave a request behind, which must not end the other tests.
    result.catch(() => {});
    return result;
  }

  call(tool: string, input: object | string) {
    return this.send({ tool, input });
  }

  /** Sends a request with these members, as they are written, and gives the line that answers it. */
  sendText(members: string) {
    const id = ++this.lastId;
    return this.sendLine(`{"id":${id},${members}}`, id);
  }

  /** Sends any line, and gives the next one that has `id`. */
  async sendLine(line: string, id?: number) {
    this.write(Buffer.from(`${line}\n`));
    await this.until(`reply to ${line.slice(0, 120)}`, () => this.replies.has(id));
    const reply = this.replies.get(id)!;
    this.replies.delete(id);
    return reply;
  }

  write(bytes: Buffer) {
    for (let at = 0; at < bytes.length; at += MAX_MESSAGE_BYTES)
      this.chip.send(ToChip.Console, bytes.subarray(at, at + MAX_MESSAGE_BYTES));
  }

  /** What `work` gives, and what it cost the chip. */
  async measure<T>(work: () => Promise<T>) {
    await this.readMeters();
    const result = await work();
    return { result, meters: await this.readMeters() };
  }

  /** As `measure`, and says where the instructions went. Sampling adds about 1% to them. */
  async profile<T>(work: () => Promise<T>) {
    const profile = (this.profiler = new Profile(firmware()));
    const measurement = await this.measure(() => (this.chip.send(ToChip.Profile), work()));
    return { ...measurement, profile };
  }

  /** Sends a request to one of the probes. */
  ask(kind: ToChip, content: Uint8Array) {
    this.chip.send(kind, content);
  }

  /** Starts a script in the firmware's machine. See probes/script.c. */
  runScript(source: string) {
    this.chip.send(ToChip.Script, compileScript(source));
  }

  /** The figures since the last reading. A reading collects XS's garbage, which is not counted. */
  async readMeters() {
    this.meters = undefined;
    this.chip.send(ToChip.Measure);
    await this.until("reading of the meters", () => Boolean(this.meters));
    return this.meters!;
  }

  until(what: string, isDone: () => boolean, limitMs = REPLY_MS) {
    return this.chip.until(what, limitMs, isDone);
  }

  async untilStatus(isDone: (status) => boolean, limitMs = BOOT_MS) {
    const deadline = this.chip.clock.now + limitMs;
    for (let status; ; await this.idle(POLL_MS)) {
      if (isDone((status = await this.send({ command: "status" })))) return status;
      if (this.chip.clock.now > deadline) throw new Error(`The status stayed ${JSON.stringify(status)}`);
    }
  }

  untilReady() {
    return this.until("boot", () => this.events.length > 0, BOOT_MS);
  }

  untilOnline() {
    return this.untilStatus(({ wifi, clock }) => wifi.state === "up" && (clock.set || !this.network.bootTimeMs));
  }

  /** The chip's time since it booted. */
  get nowMs() {
    return this.chip.clock.now;
  }

  /** Does `action` after this much of the chip's time. */
  after(delayMs: number, action: () => void) {
    this.chip.clock.after(delayMs, action);
  }

  idle(ms: number) {
    let isOver = false;
    this.after(ms, () => (isOver = true));
    return this.until("end of the pause", () => isOver, ms + REPLY_MS);
  }

  /** Makes XS's task hang or crash, and gives the restart that follows. */
  breakDown(how: ToChip.Hang | ToChip.Crash, limitMs: number) {
    this.chip.send(how);
    return this.untilReset(limitMs);
  }

  /**
   * Runs the chip until it restarts, if it has not yet, and gives the next boot once its console is open. That has the
   * same flash, RTC memory, surroundings and `onOutput`.
   */
  async restarted() {
    const { reason, rtcMemory } = await this.untilReset(BOOT_MS);
    this.switchOff();
    const next = new Device({ ...this.boot, resetReason: reason, rtcMemory });
    next.network.continueFrom(this.network);
    next.onOutput = this.onOutput;
    await next.untilReady();
    return next;
  }

  /** Takes a block of the system heap for good. */
  leak(bytes: number) {
    this.chip.send(ToChip.Leak, words(bytes));
  }

  switchOff() {
    this.chip.close();
    running.delete(this);
  }

  private async untilReset(limitMs: number): Promise<Reset> {
    const error = await this.until("restart", () => false, limitMs).catch((error) => error);
    if (error instanceof Reset) return error;
    throw error;
  }

  private onConsole(bytes: Buffer) {
    this.onOutput?.(bytes);
    this.output.read(bytes);
  }

  private onLine(line: string) {
    const message = JSON.parse(line);
    if ("result" in message) this.replies.set(message.id ?? undefined, line);
    else if (message.event) this.events.push(message.event);
  }
}
