import { Command, Option } from "commander";
import { statSync } from "node:fs";
import { dirname, join } from "node:path";
import { CSV_COLUMNS, findKeyTable, KeyFile, readKeyTable, writeKeyTable } from "../../nvs/csv";
import { decodeImage, requireIntact } from "../../nvs/decode";
import { review, undoUnfinishedBundle } from "../../nvs/edits";
import { checkImageSize, encodeImage } from "../../nvs/encode";
import { fileExists, readBytes, replaceInFolder, updateFile, writeNewFile } from "../../nvs/file";
import { buildFleet, findFleetTable } from "../../nvs/fleet";
import { DEFAULT_IMAGE_BYTES } from "../../nvs/format";
import { NvsImage } from "../../nvs/image";
import { Io, printable, printJson, readText, UsageError, warn } from "../io";
import { listChanges, listImage, plainImage } from "../listing";
import {
  about,
  addEditOptions,
  applyChanges,
  checked,
  EditOptions,
  namespaceOption,
  openImage,
  parseBytes,
  readChanges,
  timestamp,
} from "./nvs-options";

interface BuildOptions {
  readonly base?: string;
  readonly namespace: string;
  readonly size?: number;
}

export function addNvsCommand(program: Command, io: Io): void {
  const nvs = program.command("nvs").description("read, edit and build ESP-IDF NVS images");

  nvs
    .command("dump")
    .description("list an image's keys, with secrets masked")
    .argument("<image>")
    .option("--json", "every value in full, secrets too, as JSON")
    .addOption(new Option("--csv", "the same in Espressif's CSV format").conflicts("json"))
    .action((path, options) => dump(path, options, io));

  addEditOptions(nvs.command("set"))
    .description("create or edit an image; every other key is kept")
    .argument("<image>")
    .addOption(sizeOption("the partition's size (default: as it is, or 0x6000)"))
    .action((path, options) => set(path, options, io));

  nvs
    .command("build")
    .description("make an image from Espressif's CSV format, or one for each row of a table of devices")
    .argument("<csv>", `a file with the columns ${CSV_COLUMNS}, or with a device column; - for stdin`)
    .argument("<output>", "the image, or the folder for the devices' images")
    .option("--base <csv>", "keys for every device, in Espressif's format")
    .addOption(namespaceOption())
    .addOption(sizeOption("the partition's size (default: 0x6000)"))
    .action((path, output, options) => build(path, output, options, io));
}

function sizeOption(description: string): Option {
  const parse = (text: string): number => {
    const size = parseBytes(text);
    checkImageSize(size);
    return size;
  };
  return new Option("--size <bytes>", description).argParser(checked(parse));
}

function dump(path: string, options: { json?: boolean; csv?: boolean }, io: Io): void {
  const bytes = readBytes(path);
  const decoded = about(path, () => decodeImage(bytes));
  for (const fault of [...decoded.leftovers, ...decoded.damage]) warn(io, `${path}: ${fault}.`);
  about(path, () => undoUnfinishedBundle(decoded.image, (message) => warn(io, `${path}: ${message}`)));
  if (options.csv) {
    const csv = writeKeyTable(decoded.image);
    // CSV has no escapes, so only a terminal gets them.
    io.stdout.write(io.stdout.isTTY ? printable(csv) : csv);
  } else if (options.json) {
    printJson(io, plainImage(decoded.image));
  } else {
    io.stdout.write(listImage(decoded.image));
  }
  about(path, () => requireIntact(decoded, "Only the keys that are intact were listed."));
}

async function set(path: string, options: EditOptions & { size?: number }, io: Io): Promise<void> {
  const changes = await readChanges(options, io);
  if (fileExists(path) && changes.length === 0 && !options.size && !options.salvage) {
    throw new UsageError("Nothing to set: give --allow or another edit.");
  }
  let listing = "";
  updateFile(path, (old) => {
    const before = old ? openImage(path, old, options.salvage, io) : new NvsImage();
    const after = before.copy();
    after.size = options.size ?? before.size;
    applyChanges(after, changes, options.namespace, io);
    const bytes = about(path, () => encodeImage(after));

    if (old && options.salvage) {
      const backup = `${path}.${timestamp()}.bak`;
      writeNewFile(backup, old);
      io.stderr.write(`The old image is kept as ${printable(backup)}\n`);
    }
    listing = listChanges(before, after, options.namespace);
    return bytes;
  });
  io.stdout.write(listing);
}

async function build(path: string, output: string, options: BuildOptions, io: Io): Promise<void> {
  const text = await readText(path, io);
  const keys = readKeyFile(path, text, options, io);
  if (!keys) return buildDevices(path, text, output, options, io);

  if (options.base) throw new UsageError("--base goes with a table of devices.");
  const bytes = about(path, () => encodeImage(keys.image));
  checkReplaceable(output);
  updateFile(output, () => bytes);
  io.stdout.write(listChanges(new NvsImage(), keys.image, options.namespace));
}

async function buildDevices(path: string, text: string, folder: string, options: BuildOptions, io: Io): Promise<void> {
  const table = about(path, () => findFleetTable(text));
  if (!table) throw new Error(`${path} has no header: it needs the columns ${CSV_COLUMNS}, or a device column.`);
  const base = options.base
    ? readKeyFile(options.base, await readText(options.base, io), options, io)
    : { image: new NvsImage(options.size), fields: [] };
  if (!base) throw new Error(`${options.base} has no header: it needs the columns ${CSV_COLUMNS}.`);

  const fleet = { base, namespace: options.namespace, folder: dirname(path), warn: warn.bind(undefined, io) };
  const images = about(path, () => buildFleet(table, fleet));
  const files = [...images.keys()].map((name) => join(folder, name));
  if (statSync(folder, { throwIfNoEntry: false })?.isFile()) throw new Error(`${folder} is a file, not a folder.`);
  for (const file of files) checkReplaceable(file);
  replaceInFolder(folder, () => images);
  for (const file of files) io.stdout.write(`${printable(file)}\n`);
}

/** Undefined if the text is not in Espressif's format. */
function readKeyFile(path: string, text: string, { namespace, size }: BuildOptions, io: Io): KeyFile | undefined {
  return about(path, () => {
    const table = findKeyTable(text);
    const keys = table && readKeyTable(table, dirname(path), namespace);
    if (!keys) return undefined;
    keys.image.size = size ?? DEFAULT_IMAGE_BYTES;
    if (keys.fields.length === 0) warn(io, `${path} has no keys.`);
    review({ image: keys.image, namespace, warn: (message) => warn(io, `${path}: ${message}`) });
    return keys;
  });
}

/** A slip in the output's name must not cost a CSV file or the firmware. */
function checkReplaceable(path: string): void {
  if (!fileExists(path) || statSync(path).size === 0) return;
  about(`${path} exists and is left alone`, () => decodeImage(readBytes(path)));
}
