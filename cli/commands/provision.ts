import { existsSync } from "node:fs";
import { Command } from "commander";
import { messageOf } from "../../modules/base/failure";
import { decodeImage } from "../../nvs/decode";
import { Change } from "../../nvs/edits";
import { encodeImage } from "../../nvs/encode";
import { Board } from "../../nvs/esptool";
import { readBytes, writeNewFile } from "../../nvs/file";
import { hex } from "../../nvs/format";
import { NvsImage } from "../../nvs/image";
import { DEFAULT_TABLE_OFFSET, findNvsPartition, TABLE_BYTES } from "../../nvs/partition-table";
import { Io, printable, UsageError, warn } from "../io";
import { listChanges } from "../listing";
import {
  about,
  addEditOptions,
  applyChanges,
  checked,
  EditOptions,
  openImage,
  parseBytes,
  readChanges,
  timestamp,
} from "./nvs-options";

const BOARD = "The board";

interface Options extends EditOptions {
  readonly port: string;
  readonly baud?: number;
  readonly image?: string;
  readonly replace?: boolean;
  readonly dryRun?: boolean;
  readonly backup?: string;
  readonly partition: string;
  readonly tableOffset?: number;
}

export function addProvisionCommand(program: Command, io: Io): void {
  const command = program
    .command("provision")
    .description("edit the NVS partition of a board through esptool; every other key is kept")
    .requiredOption("--port <port>", "the board's serial port", checked(parsePort))
    .option("--baud <rate>", "the serial speed", checked(parseBaud))
    .option("--image <file>", "copy this image's keys to the board")
    .option("--replace", "with --image: drop the board's other keys")
    .option("--dry-run", "read the board and show the changes, but write nothing")
    .option("--backup <file>", "a new file for the old partition (default: nvs-backup-TIME.bin)")
    .option("--partition <label>", "the NVS partition", "nvs")
    .option("--table-offset <bytes>", "where the partition table is (default: 0x8000)", checked(parseBytes));
  addEditOptions(command).action((options) => provision(options, io));
}

function parsePort(port: string): string {
  // esptool takes the first for an option and the second for a file of arguments; with no port it tries them all.
  if (/^[-@]|^\s*$/.test(port)) throw new Error("Give a port such as /dev/ttyUSB0 or COM3.");
  return port;
}

function parseBaud(text: string): number {
  if (!/^[1-9]\d{2,7}$/.test(text)) throw new Error("Give a speed such as 460800.");
  return Number(text);
}

async function provision(options: Options, io: Io): Promise<void> {
  if (options.replace && !options.image) throw new UsageError("--replace goes with --image.");
  const changes = await readChanges(options, io);
  if (options.image) {
    const source = openImage(options.image, readBytes(options.image), options.salvage, io);
    changes.unshift(({ image }) => image.merge(source));
  }
  if (changes.length === 0 && !options.dryRun && !options.salvage) {
    throw new UsageError("Nothing to write: give --image, --allow or another edit.");
  }
  if (options.backup && existsSync(options.backup)) throw new Error(`The backup ${options.backup} exists already.`);

  const announce = (command: string): void => void io.stderr.write(`${printable(command)}\n`);
  const board = await Board.at({ port: options.port, baud: options.baud, env: io.env, announce });
  try {
    await update(board, changes, options, io);
  } finally {
    await board.release().catch((error) => warn(io, `Reset the board by hand. ${messageOf(error)}`));
  }
}

async function update(board: Board, changes: Change[], options: Options, io: Io): Promise<void> {
  const tableOffset = options.tableOffset ?? DEFAULT_TABLE_OFFSET;
  const table = await board.read({ offset: tableOffset, size: TABLE_BYTES });
  const partition = findNvsPartition(table, tableOffset, options.partition);
  const old = await board.read(partition);

  const before = options.replace ? readableKeys(old) : openImage(BOARD, old, options.salvage, io);
  const after = options.replace ? new NvsImage(partition.size) : before.copy();
  applyChanges(after, changes, options.namespace, io);
  const bytes = about(BOARD, () => encodeImage(after));
  io.stdout.write(listChanges(before, after, options.namespace));

  const region = `${hex(partition.size)} bytes at ${hex(partition.offset)}`;
  if (!options.replace && !options.salvage && after.sameKeys(before))
    return void io.stdout.write("Nothing to change.\n");
  if (options.dryRun) return void io.stdout.write(`Dry run: would write ${region}.\n`);

  const backup = options.backup ?? `nvs-backup-${timestamp()}.bin`;
  writeNewFile(backup, old);
  io.stderr.write(`The old partition is kept as ${printable(backup)}\n`);
  await board.write(partition.offset, bytes).catch((error) => {
    throw new Error(`${messageOf(error)} To put the old keys back, provision with --image ${backup} --replace.`);
  });
  io.stdout.write(`Wrote ${region}.\n`);
}

/** `--replace` is how a broken partition is mended, so it has to get past one. */
function readableKeys(bytes: Buffer): NvsImage {
  try {
    return decodeImage(bytes).image;
  } catch {
    return new NvsImage(bytes.length);
  }
}
