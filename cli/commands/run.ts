import type { Command } from "commander";
import { statSync } from "node:fs";
import { join, resolve } from "node:path";
import { VirtualDevice } from "../../simulator/device";
import type * as OwnApp from "../../simulator/engines/moddable/own-app";
import { Interrupt } from "../interrupt";
import { type Io, printable, UsageError } from "../io";
import { addFolderOptions, type FolderOptions, readFolderOptions } from "./device-options";

function findManifest(path: string): string {
  const kindOf = (it: string) => statSync(it, { throwIfNoEntry: false });
  const manifest = kindOf(path)?.isDirectory() ? join(path, "manifest.json") : path;
  if (!kindOf(manifest)?.isFile()) throw new UsageError(`There is no manifest at ${manifest}.`);
  return resolve(manifest);
}

async function run(path: string, options: FolderOptions, io: Io): Promise<void> {
  const manifest = findManifest(path);
  const { folder, flashBytes, roots, resolve } = await readFolderOptions(options, io);
  // Loaded on demand, so that other commands do not pay for the build's tooling.
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  const { startOwnApp }: typeof OwnApp = require("../../simulator/engines/moddable/own-app");
  const device = new VirtualDevice(folder, flashBytes);
  let end: (crash?: Error) => void = () => {};
  const ended = new Promise<Error | undefined>((settle) => (end = settle));
  try {
    const engine = await startOwnApp(manifest, {
      device,
      app: { resolve, instance: device.instance },
      addresses: {},
      roots,
      onOutput: (text) => void io.stdout.write(printable(text)),
      onNotice: (text) => void io.stderr.write(`${printable(text)}\n`),
      onCrash: end,
    });
    const interrupt = new Interrupt(io);
    interrupt.signal.addEventListener("abort", () => end());
    // The last line of a script may have no line feed.
    io.stdin
      .setEncoding("utf8")
      .on("data", engine.send)
      .on("end", () => engine.send("\n"));
    const crash = await ended;
    io.stdin.destroy();
    await engine.stop().finally(() => interrupt.close());
    if (crash) throw crash;
  } finally {
    device.close();
  }
}

export function addRunCommand(program: Command, io: Io): void {
  addFolderOptions(program.command("run"))
    .description("run an app of your own on the virtual device, in the Moddable simulator, until Ctrl-C")
    .argument("<manifest>", "the app's manifest.json, or its folder")
    .action((path: string, options: FolderOptions) => run(path, options, io));
}
