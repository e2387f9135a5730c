import { type ChildProcess, spawn } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Duplex } from "node:stream";
import type { Closable } from "../../../modules/base/ports";
import { LOOPBACK } from "../../xsbug/listener";
import {
  type Launch,
  type MachineObserver,
  type Run,
  runMachine,
  type RunOptions,
  watchMachine,
} from "../../xsbug/watch";
import { findSdk } from "./sdk";

export interface McsimOptions {
  /** The simulator's `$HOME`, where the SDK keeps preferences and files. By default a new folder, removed afterwards. */
  readonly home?: string;
  readonly env?: Readonly<Record<string, string>>;
  /** A terminal's Ctrl-C does not reach it, so it can be stopped in order. The app has to exit when its sockets close. */
  readonly detached?: boolean;
  /** Fills the home before the app starts. */
  furnish?(home: string): void;
  /** Gets the other ends of the sockets that the app finds open as descriptors 3 and 4. */
  onSockets?(first: Duplex, second: Duplex): void;
}

const KEPT_STDERR_CHARS = 1000;

/** Runs an app until it traces its last line, aborts or runs out of time. */
export function runMcsim(binary: string, options: RunOptions & McsimOptions): Promise<Run> {
  return runMachine(mcsim(binary, options), options);
}

/** Starts an app that runs until it is closed. */
export function startMcsim(binary: string, options: MachineObserver & McsimOptions): Promise<Closable> {
  return watchMachine(mcsim(binary, options), options);
}

export function mcsim(binary: string, options: McsimOptions = {}): Launch {
  return async (port, onExit) => {
    const { tools } = findSdk();
    const { detached } = options;
    const home = options.home ?? mkdtempSync(join(tmpdir(), "porthole-mcsim-"));
    mkdirSync(join(home, ".config"), { recursive: true });
    let xvfb: ChildProcess | undefined;
    let simulator: ChildProcess | undefined;

    function close(): void {
      process.off("exit", close);
      simulator?.kill("SIGKILL");
      xvfb?.kill();
      if (!options.home) rmSync(home, { recursive: true, force: true, maxRetries: 3 });
    }
    process.on("exit", close);

    try {
      options.furnish?.(home);
      if (!process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) xvfb = spawnXvfb(detached);
      const env = {
        ...process.env,
        ...(xvfb && { DISPLAY: await displayOf(xvfb) }),
        HOME: home,
        XDG_CONFIG_HOME: join(home, ".config"),
        // On a session bus, a second mcsim would hand its app to the first and exit.
        DBUS_SESSION_BUS_ADDRESS: "disabled:",
        NO_AT_BRIDGE: "1",
        XSBUG_HOST: LOOPBACK,
        XSBUG_PORT: String(port),
        ...options.env,
      };
      simulator = spawn(join(tools, "mcsim"), [binary], {
        env,
        detached,
        stdio: ["ignore", "ignore", "pipe", "pipe", "pipe"],
      });
    } catch (error) {
      close();
      throw error;
    }
    // A write to a dead simulator fails, and its exit says why.
    const [first, second] = (simulator.stdio.slice(3) as Duplex[]).map((socket) => socket.on("error", () => {}));
    options.onSockets?.(first, second);
    let stderr = "";
    simulator.stderr?.on("data", (text) => (stderr = (stderr + text).slice(-KEPT_STDERR_CHARS)));
    simulator.on("error", (error) => onExit(`mcsim did not start: ${error.message}`));
    simulator.on("exit", (status, signal) => onExit(`mcsim exited (${signal ?? status}) ${stderr}`.trim()));
    return { close };
  };
}

function spawnXvfb(detached?: boolean): ChildProcess {
  const args = ["-displayfd", "1", "-terminate", "-nolisten", "tcp", "-screen", "0", "640x480x24", "-extension", "GLX"];
  return spawn("Xvfb", args, { detached, stdio: ["ignore", "pipe", "ignore"] });
}

function displayOf(xvfb: ChildProcess): Promise<string> {
  return new Promise((resolve, reject) => {
    const fail = (): void => reject(new Error("mcsim needs a display: set DISPLAY, or install Xvfb."));
    xvfb.on("error", fail).on("exit", fail);
    xvfb.stdout?.once("data", (number) => resolve(`:${String(number).trim()}`));
  });
}
