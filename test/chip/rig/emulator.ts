// One boot of the firmware on QEMU's RV32 core. The chip runs only while something waits on `until`.
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { scratchFolder } from "../../support/loopback";
import { type Board, SYSTEM_BYTES } from "./boards";
import type { Firmware } from "./build";
import { Clock } from "./clock";
import type { Flash } from "./flash";
import { decode, encode, ResetReason, ToChip, ToDriver, words } from "./messages";

const QEMU = "qemu-system-riscv32";
/** Where stand-ins/flash.c looks for it. */
const FLASH_ADDRESS = 0x81000000;
const ERASE_MICROSECONDS = 45_000;
const HEAP_REGIONS = 6;
const CREATION_FIELDS = 13;
const RTC_BYTES = 64;
/** After a power cut, RTC memory holds anything. */
const RTC_AT_POWER_ON = Buffer.alloc(RTC_BYTES, 0xa5);
/** Node's TLS and HTTP servers take a few turns of the event loop to answer what they were given. */
const QUIET_TURNS = 4;

/** The address that the rig's chip has from its factory. */
export const MAC = "24:0a:c4:00:b1:0e";

export interface Boot {
  readonly firmware: Firmware;
  readonly board: Board;
  readonly flash: Flash;
  readonly resetReason: ResetReason;
  readonly seed: number;
  /** What the boot before left there, if the power has stayed on. */
  readonly rtcMemory?: Buffer;
}

/** The chip would have restarted. */
export class Reset extends Error {
  constructor(
    readonly reason: ResetReason,
    readonly rtcMemory: Buffer,
    detail: string,
  ) {
    super(`The chip restarted (${ResetReason[reason]}): ${detail}`);
  }
}

export function requireQemu() {
  if (spawnSync(QEMU, ["--version"]).error)
    throw new Error(`The rig needs ${QEMU}. Debian has it in qemu-system-misc.`);
}

export class Emulator {
  readonly clock = new Clock();
  private readonly imagePath = join(scratchFolder(), "flash.bin");
  private readonly qemu;
  private readonly messages;
  private readonly outgoing: Buffer[] = [];
  private readonly waiters = new Set<{ isDone(): boolean; end(error?: Error): void }>();
  private isRunning = false;
  private failure?: Error;

  constructor(
    private readonly boot: Boot,
    private readonly onMessage: (kind: ToDriver, content: Buffer) => void,
  ) {
    writeFileSync(this.imagePath, boot.flash.image);
    const args = [
      ...["-M", "virt", "-m", "32M", "-bios", "none", "-kernel", boot.firmware.elf],
      ...["-nodefaults", "-nic", "none", "-display", "none"],
      ...["-icount", "shift=0,sleep=off", "-semihosting-config", "enable=on,target=native"],
      ...["-device", `loader,file=${this.imagePath},addr=${FLASH_ADDRESS},force-raw=on`],
    ];
    this.qemu = spawn(QEMU, args, { stdio: ["pipe", "pipe", "inherit"] });
    // QEMU's end shows as the end of its messages.
    this.qemu.stdin.on("error", () => {});
    this.messages = decode(this.qemu.stdout);
    this.qemu.stdin.write(describe(boot));
  }

  send(kind: ToChip, content: Uint8Array = new Uint8Array()) {
    this.outgoing.push(encode(kind, content));
  }

  /** Runs the chip until `isDone`. Rejects if it restarts, or if `limitMs` of its own time pass first. */
  until(what: string, limitMs: number, isDone: () => boolean) {
    return new Promise<void>((resolve, reject) => {
      const cancel = this.clock.after(limitMs, () => waiter.end(new Error(`No ${what} within ${limitMs} ms.`)));
      const waiter = {
        isDone,
        end: (error?: Error) => {
          cancel();
          this.waiters.delete(waiter);
          if (error) reject(error);
          else resolve();
        },
      };
      this.waiters.add(waiter);
      if (!this.isRunning) void this.run();
    });
  }

  close() {
    this.failure ??= new Error("The chip is switched off.");
    this.qemu.kill("SIGKILL");
    rmSync(this.imagePath, { force: true });
  }

  private async run() {
    this.isRunning = true;
    try {
      if (this.failure) throw this.failure;
      if (this.clock.now === 0) await this.listen();
      for (await this.settle(); this.waiters.size > 0; await this.settle()) {
        this.send(
          ToChip.Resume,
          Buffer.from(BigUint64Array.of(BigInt(Math.ceil(this.clock.nextAt * 1000) + 1)).buffer),
        );
        this.qemu.stdin.write(Buffer.concat(this.outgoing.splice(0)));
        await this.listen();
      }
    } catch (error) {
      this.failure ??= error;
      for (const waiter of this.waiters) waiter.end(this.failure);
    }
    this.isRunning = false;
  }

  /** Lets servers and tests do all that they can at this moment of the chip's time. */
  private async settle() {
    for (let quiet = 0; quiet < QUIET_TURNS; quiet++) {
      const before = this.clock.activity;
      for (const waiter of this.waiters) if (waiter.isDone()) waiter.end();
      this.clock.runDue();
      await nextTurn();
      if (this.clock.activity !== before) quiet = -1;
    }
  }

  /** Takes the chip's messages until it waits. */
  private async listen() {
    const heard: { kind: ToDriver; content: Buffer }[] = [];
    while (true) {
      const { value, done } = await this.messages.next();
      if (done) throw new Error("QEMU ended.");
      const { kind, content } = value;
      if (kind === ToDriver.Reset) {
        const [rtcMemory, detail] = [content.subarray(4, 4 + RTC_BYTES), content.subarray(4 + RTC_BYTES)];
        throw new Reset(content.readUInt32LE(), rtcMemory, this.nameCode(String(detail)));
      }
      if (kind === ToDriver.Waiting) {
        this.clock.now = Number(content.readBigUInt64LE()) / 1000;
        return heard.forEach((message) => this.onMessage(message.kind, message.content));
      }
      if (kind !== ToDriver.FlashWrite && kind !== ToDriver.FlashErase) heard.push(value);
      else
        this.boot.flash.change({
          address: content.readUInt32LE(),
          bytes: kind === ToDriver.FlashWrite ? content.subarray(4) : undefined,
        });
    }
  }

  private nameCode(text: string) {
    const { toolPrefix, elf } = this.boot.firmware;
    const nameOf = (address: string) =>
      String(execFileSync(`${toolPrefix}addr2line`, ["-fCe", elf, address])).split("\n")[0];
    return text.replace(/code (0x\w+)/g, (_, address) => `${nameOf(address)} (${address})`);
  }
}

/** The `Board` of stand-ins/rig.h. */
function describe({ board, resetReason, seed, rtcMemory = RTC_AT_POWER_ON }: Boot) {
  const padded = (values: readonly number[], count: number) =>
    Array.from({ length: count }, (_, at) => values[at] ?? 0);
  const numbers = words(
    ...[resetReason, seed, ERASE_MICROSECONDS, SYSTEM_BYTES],
    ...padded(board.heapRegions, HEAP_REGIONS),
    ...padded(board.creation?.() ?? [], CREATION_FIELDS),
  );
  // C pads the address to whole words.
  return Buffer.concat([numbers, rtcMemory, Buffer.from(`${MAC.replaceAll(":", "")}0000`, "hex")]);
}
