// A serial port for `--port`: a pseudo-terminal to the emulated core's UART.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { runCli } from "../../support/cli";
import { scratchFolder } from "../../support/loopback";
import { pseudoTerminal } from "../../support/pseudo-terminal";
import { keysIn, treeOf } from "../../support/stored";
import type { Device } from "./device";

const STEP_MS = 20;

export class Cable {
  private device!: Device;

  private constructor(private readonly terminal: Awaited<ReturnType<typeof pseudoTerminal>>) {
    terminal.input.on("data", (bytes) => this.device.write(bytes));
  }

  /** A new port with `device` behind it. The test has to `unplug` it. */
  static async to(device: Device) {
    const cable = new Cable(await pseudoTerminal());
    cable.plugInto(device);
    return cable;
  }

  /** Puts another boot behind the same port, even while a command runs. */
  plugInto(device: Device) {
    this.device = device;
    device.onOutput = (bytes) => this.terminal.output.write(bytes);
  }

  /** Runs `porthole` with this port, and the chip meanwhile. `options` are those of `runCli`. */
  async run(args: string[], options?) {
    let outcome;
    void runCli([...args, "--port", this.terminal.path, "--port-timeout=60"], options).then((it) => (outcome = it));
    // A chip that has stopped is the command's to report.
    while (!outcome) await Promise.all([this.device.idle(STEP_MS).catch(() => {}), sleep(STEP_MS)]);
    return outcome;
  }

  /** What the command prints. Throws if it fails. */
  async succeed(...args: string[]): Promise<string> {
    const { status, stdout, stderr } = await this.run(args);
    if (status !== 0) throw new Error(`porthole ${args.join(" ")} failed: ${stdout}${stderr}`);
    return stdout;
  }

  /** Runs `porthole backup`, and gives the new folder and what it holds. */
  async backUp() {
    const folder = join(scratchFolder(), "backup");
    await this.succeed("backup", folder);
    return { folder, keys: keysIn(readFileSync(join(folder, "nvs.bin"))), files: treeOf(join(folder, "files")) };
  }

  unplug() {
    this.terminal.unplug();
  }
}
