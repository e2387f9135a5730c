import { symlinkSync } from "node:fs";
import { join } from "node:path";
import type { Duplex } from "node:stream";
import { NodeFiles } from "../../../hosts/node/files";
import type { MachineObserver } from "../../xsbug/watch";
import { answerer } from "../bridge/calls";
import { settingsMethods } from "../bridge/settings-methods";
import { Lifetime } from "../bridge/lifetime";
import { netstring, readNetstrings } from "../bridge/netstring";
import { bundleModule } from "../bundle";
import type { Engine, EngineOptions } from "../engine";
import { sourcePath } from "../sources";
import { type Build, buildGenerated } from "./build";
import { type Creation, ESP32_CREATION } from "./creation";
import type { FlashMethods } from "./flash";
import { mcsim } from "./mcsim";

export interface ModdableOptions extends EngineOptions {
  /** A stock ESP32's unless given. */
  readonly creation?: Creation;
  /** One unless given, as in the firmware. */
  readonly callsAtOnce?: number;
  readonly onSample?: MachineObserver["onSample"];
}

/**
 * Nothing of a device or of a run's options is built in, so one build serves them all.
 * A group that simulator/app.ts registers needs its manifest in the `include` of app/manifest.json.
 */
async function buildSimulator({ creation = ESP32_CREATION, onNotice }: ModdableOptions): Promise<Build> {
  const app = "simulator/engines/moddable/app";
  const external = ["instrumentation", "porthole-link", "timer"];
  const main = await bundleModule(`export { default } from "./${app}/main.js";`, { external });
  const include = [sourcePath(`${app}/manifest.json`)];
  const onCompile = (): void => onNotice("Building for the Moddable simulator. Later runs use the cache.");
  return buildGenerated(sourcePath(app), { main }, { include, preload: ["main"] }, { creation, onCompile });
}

/** The Moddable host in mcsim. Its settings are the device's nvs.bin, which Node reads and writes for it. */
export async function startModdableEngine(options: ModdableOptions): Promise<Engine> {
  return runOnDevice((await buildSimulator(options)).binary, options);
}

/** Runs a build that has app/link.json in it. */
export async function runOnDevice(binary: string, options: ModdableOptions): Promise<Engine> {
  const { device, app, addresses, roots, callsAtOnce } = options;
  const lifetime = new Lifetime(options);
  const flash = new NodeFiles(device.flashPath, device.flashBytes);
  const flashMethods: FlashMethods = {
    "flash.check": (path) => void flash.stat(path),
    "flash.freeBytes": () => flash.freeBytes(),
  };
  const answer = answerer({
    ...lifetime.methods,
    ...settingsMethods(device.settings),
    ...flashMethods,
    config: () => ({ app, addresses, roots, callsAtOnce }),
    isStopping: () => input.writableEnded,
  });

  let input: Duplex;
  const launch = mcsim(binary, {
    detached: true,
    furnish: (home) => {
      symlinkSync(device.flashPath, join(home, "flash"));
      symlinkSync(device.auditPath, join(home, "audit"));
    },
    onSockets(calls, console) {
      readNetstrings(calls, (request) => calls.write(netstring(answer(request))));
      input = console.setEncoding("utf8").on("data", options.onOutput);
    },
  });
  await lifetime.start(launch, options.onSample);
  return {
    send: (text) => void (input.writableEnded || input.write(text)),
    stop: () => lifetime.stop(() => input.end()),
  };
}
