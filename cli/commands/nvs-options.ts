// What `nvs` and `provision` share: the edit options, and how an image is opened for a change.
import { Command, InvalidArgumentError, Option } from "commander";
import { Failure, messageOf } from "../../modules/base/failure";
import { secretIn } from "../../modules/credentials/credential";
import { splitList } from "../../modules/policy/list";
import { DEFAULT_NAMESPACE } from "../../modules/policy/stored";
import { decodeImage, requireIntact } from "../../nvs/decode";
import { Change, Edit, EDITS, reviewFleet, undoUnfinishedBundle } from "../../nvs/edits";
import { checkName, NvsImage } from "../../nvs/image";
import { checkUsable } from "../../nvs/keys";
import { Io, readText, UsageError, warn } from "../io";

export interface EditOptions {
  readonly namespace: string;
  readonly salvage?: boolean;
  readonly [edit: string]: unknown;
}

/** Puts the name of a file or an option in front of an error. */
export function about<T>(subject: string, action: () => T): T {
  try {
    return action();
  } catch (error) {
    const message = `${subject}: ${messageOf(error)}`;
    // The hints of other failures are written for a model, not for the owner.
    if (error instanceof Failure && error.code === "InvalidPolicy") throw new Failure(error.code, message, error.hint);
    throw new Error(message, { cause: error });
  }
}

/** Makes a check's error a usage error. */
export function checked<T>(read: (text: string) => T): (text: string) => T {
  return (text) => {
    try {
      return read(text);
    } catch (error) {
      throw new InvalidArgumentError(messageOf(error));
    }
  };
}

/** As in a partition table: 24576, 0x6000 or 24K. */
export function parseBytes(text: string): number {
  const match = /^(0x[\da-f]+|\d+) ?(?:([km])i?b?)?$/i.exec(text.trim());
  if (!match) throw new Error("Give a number of bytes, such as 24576, 0x6000 or 24K.");
  return Number(match[1]) * 1024 ** ("km".indexOf(match[2]?.toLowerCase() ?? "none") + 1);
}

export function namespaceOption(): Option {
  const parse = (name: string): string => {
    checkName("namespace", name);
    return name;
  };
  return new Option("--namespace <name>", "the app's NVS namespace")
    .default(DEFAULT_NAMESPACE)
    .argParser(checked(parse));
}

export function optionOf({ option, argument, description }: Edit): Option {
  if (!argument) return new Option(`--${option}`, description);
  const collect = (text: string, earlier: string[] = []): string[] => [...earlier, text];
  return new Option(`--${option} <${argument}>`, description).argParser(collect);
}

export function addEditOptions(command: Command): Command {
  for (const edit of EDITS) command.addOption(optionOf(edit));
  return command
    .addOption(namespaceOption())
    .option("--salvage", "go on with the keys that are intact in a damaged image");
}

/** Reads and checks the edit options. */
export async function readChanges(options: EditOptions, io: Io): Promise<Change[]> {
  const given = EDITS.flatMap((edit) => {
    const value = options[optionOf(edit).attributeName()] as string[] | true | undefined;
    return value === undefined ? [] : { edit, texts: value === true ? [""] : value };
  });
  const piped = given.flatMap(({ edit, texts }) => texts.flatMap((text) => stdinPlaces(edit, text)));
  if (piped.length > 1) throw new UsageError("Only one option or field can read stdin.");

  const changes: Change[] = [];
  for (const { edit, texts } of given) {
    const name = `--${edit.option}`;
    for (const input of await readInputs(edit, texts, io)) {
      const change = about(name, () => edit.prepare(input));
      changes.push((target) => about(name, () => change(target)));
    }
  }
  return changes;
}

/** Where in `text` a `-` stands for stdin. */
function stdinPlaces({ argument }: Edit, text: string): number[] {
  if (argument !== "fields") return (argument === "list" || argument === "secret") && text === "-" ? [0] : [];
  const secret = secretIn(text);
  const token = text.slice(0, text.length - (secret?.length ?? 0)).search(/(?<=(^| )refresh_token=)-(?!\S)/);
  return [token, secret === "-" ? text.length - 1 : -1].filter((at) => at >= 0);
}

async function readInputs(edit: Edit, texts: string[], io: Io): Promise<string[]> {
  const { option, argument } = edit;
  if (argument?.startsWith("key") || argument?.startsWith("host")) return texts;
  if (argument === "list") return [(await Promise.all(texts.map((text) => readList(text, io)))).join("\n")];
  if (texts.length > 1 && argument !== "fields") throw new UsageError(`--${option} is given twice.`);
  const piped = texts.findIndex((text) => stdinPlaces(edit, text).length > 0);
  if (piped < 0) return texts;
  const secret = (await readText("-", io)).replace(/[\r\n]+$/, "");
  // More likely a command that failed earlier in the pipe than a wish to remove the secret.
  if (secret === "") throw new Error(`--${option}: stdin is empty.`);
  const [place] = stdinPlaces(edit, texts[piped]);
  return texts.map((text, at) => (at === piped ? text.slice(0, place) + secret + text.slice(place + 1) : text));
}

async function readList(text: string, io: Io): Promise<string> {
  if (text !== "-" && !text.startsWith("@")) return text;
  const list = (await readText(text.replace(/^@/, ""), io)).replace(/(^|[\s,;])#.*/g, "$1");
  // A download that failed must not empty a blocklist.
  if (splitList(list).length === 0)
    throw new Error(`${text === "-" ? "stdin" : text} has no entries. "" is the empty list.`);
  return list;
}

/** The image in `bytes`, if it can be written back without loss or the owner accepts the loss. */
export function openImage(name: string, bytes: Buffer, salvage: boolean | undefined, io: Io): NvsImage {
  const decoded = about(name, () => decodeImage(bytes));
  for (const leftover of decoded.leftovers) warn(io, `${name}: ${leftover}, and is left out.`);
  if (!salvage) about(name, () => requireIntact(decoded, "--salvage keeps the keys that are intact."));
  for (const fault of decoded.damage) warn(io, `${name}: ${fault}, and is left out.`);
  about(name, () => undoUnfinishedBundle(decoded.image, (message) => warn(io, `${name}: ${message}`)));
  return decoded.image;
}

export function applyChanges(image: NvsImage, changes: Change[], namespace: string, io: Io): void {
  const target = { image, namespace, warn: (message: string) => warn(io, message) };
  for (const change of changes) change(target);
  reviewFleet(target);
  for (const item of image.items(namespace)) {
    try {
      // An IPv6 entry works in the simulator, so it is stored, but an ESP32 will pass over it.
      checkUsable(item, false);
    } catch (error) {
      warn(io, `${namespace}/${item.key}: ${messageOf(error)}`);
    }
  }
}

/** A time that can be part of a file name. */
export function timestamp(): string {
  return new Date().toISOString().replace(/[-:.]/g, "");
}
