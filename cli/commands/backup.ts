import { readdirSync, rmdirSync } from "node:fs";
import { relative, resolve, sep } from "node:path";
import type { Command } from "commander";
import { Failure, quote } from "../../modules/base/failure";
import type { Session } from "../../simulator/session";
import { type Contents, sizeOf } from "../backup/contents";
import { prepareFolder, readBackup, writeBackup } from "../backup/folder";
import { putCopy } from "../backup/put";
import { Storage } from "../backup/storage";
import { type ShowProgress, takeCopy } from "../backup/take";
import { counted, type Io, printable, UsageError, warn } from "../io";
import { formatBytes, Reporter } from "../reporter";
import { addDeviceOptions, ask, type DeviceOptions, missingDevice, withDevice } from "./device-options";

const MAX_NAMED = 5;

interface Status {
  readonly version: string;
  readonly chip_id: string | null;
  readonly storage: { readonly ready: boolean; readonly free_bytes?: number | null; readonly problem?: string };
}

/** Throws for a device that cannot be copied. `advice` is for one whose storage is damaged. */
async function statusOf(session: Session, advice: string): Promise<Status> {
  const status = await ask<Status>(session, { command: "status" });
  if (!status.version) {
    throw new Error("This firmware is older than backups. Flash the current one, which keeps the board's files.");
  }
  if (!status.storage.ready) throw new Failure("StorageFailed", String(status.storage.problem), advice);
  return status;
}

function describe(contents: Contents): string {
  const { keys, files } = contents;
  return `${counted(keys.items().length, "key")} and ${counted(files.size, "file")} (${formatBytes(sizeOf(contents))})`;
}

function someOf(names: string[]): string {
  const more = names.length > MAX_NAMED ? ` and ${names.length - MAX_NAMED} more` : "";
  return (
    names
      .slice(0, MAX_NAMED)
      .map((name) => quote(name))
      .join(", ") + more
  );
}

async function withProgress<T>(io: Io, work: (show: ShowProgress) => Promise<T>): Promise<T> {
  const reporter = new Reporter(io);
  try {
    return await work((bytes, total) => reporter.wanted.progress && reporter.show({ type: "progress", bytes, total }));
  } finally {
    reporter.clear();
  }
}

async function backUp(folder: string, options: DeviceOptions, io: Io): Promise<void> {
  const missing = missingDevice(options);
  if (missing) throw new UsageError(`${missing} Give its folder with --device, or a board's serial port with --port.`);
  if (options.port === undefined && relative(resolve(options.device, "flash"), folder).split(sep)[0] !== "..") {
    throw new UsageError(`${folder} is in the device's flash, where the model could read the backup's secrets.`);
  }
  prepareFolder(folder);
  try {
    await withDevice(options, io, async (session, signal) => {
      const { version, chip_id } = await statusOf(session, "To save the keys alone, use `porthole provision`.");
      // Asking for a page of the audit log stores the entries that wait in memory.
      await session.request({ command: "audit", from: Number.MAX_SAFE_INTEGER });
      const { contents, unsettled } = await withProgress(io, (show) => takeCopy(new Storage(session, signal), show));
      writeBackup(folder, contents, { made: new Date().toISOString(), version, chip_id });
      if (unsettled.length) {
        warn(io, `The device kept changing ${someOf(unsettled)}. Each is whole, but they are not from one moment.`);
      }
      io.stdout.write(`Saved ${describe(contents)} in ${printable(folder)}. It holds the device's secrets.\n`);
    });
  } finally {
    if (!readdirSync(folder).length) rmdirSync(folder);
  }
}

async function restore(folder: string, options: DeviceOptions & { replace?: true }, io: Io): Promise<void> {
  const backup = readBackup(folder);
  await withDevice(options, io, async (session, signal) => {
    const { storage } = await statusOf(session, 'Send the console\'s "format" command, and restore again.');
    const kept = await withProgress(io, (show) =>
      putCopy(new Storage(session, signal), backup, {
        replace: !!options.replace,
        freeBytes: storage.free_bytes ?? undefined,
        show,
      }),
    );
    const { error } = await session.request({ command: "restart" });
    io.stdout.write(`Restored ${describe(backup)}.\n`);
    for (const [noun, names] of [["key", kept.keys] as const, ["file", kept.files] as const]) {
      if (!names.length) continue;
      const what = `${counted(names.length, noun)} that the backup lacks: ${printable(someOf(names))}`;
      io.stdout.write(`Kept ${what}. With --replace, those are removed.\n`);
    }
    if (error) warn(io, "The device did not restart by itself. It makes no calls until you restart it.");
  });
}

export function addBackupCommands(program: Command, io: Io): void {
  addDeviceOptions(program.command("backup"))
    .description("copy all keys and files of the virtual device or a board into a new folder")
    .argument("<dir>", "a new or empty folder")
    .action((folder: string, options: DeviceOptions) => backUp(folder, options, io));
  addDeviceOptions(program.command("restore"))
    .description("copy a backup's keys and files into the virtual device or a board")
    .argument("<dir>", "a folder that `porthole backup` has written")
    .option("--replace", "also remove the device's keys and files that the backup lacks")
    .action((folder: string, options: DeviceOptions) => restore(folder, options, io));
}
