import { generateKeyPairSync, type KeyObject, sign } from "node:crypto";
import { chmodSync, lstatSync, rmSync } from "node:fs";
import type { Command } from "commander";
import { quote } from "../../modules/base/failure";
import { MAX_BUNDLE_BYTES } from "../../modules/fleet/jws";
import { BUNDLE_KEYS, isSerial } from "../../modules/fleet/payload";
import { DEFAULT_NAMESPACE } from "../../modules/policy/stored";
import { type Edit, EDITS } from "../../nvs/edits";
import { readBytes, writeNewFile } from "../../nvs/file";
import { NvsImage } from "../../nvs/image";
import { privateKeyIn } from "../../nvs/pem";
import { type Io, printable, UsageError } from "../io";
import { about, applyChanges, checked, type EditOptions, optionOf, readChanges } from "./nvs-options";

const PUBLIC_FILE = 0o644;
/** These edit what one device has stored, and each device of a fleet may have something else. */
const RELATIVE_EDIT = /^((add|remove)-(allow|app-hosts|block)|remove-pin|from-claw)$/;
const SECRET_EDIT = /^(wifi-password|add-credential)$/;

interface SignOptions extends EditOptions {
  readonly key: string;
  readonly serial: number;
  readonly unset?: string[];
}

export function addFleetCommand(program: Command, io: Io): void {
  const fleet = program.command("fleet").description("sign the settings that a fleet of devices fetches");

  fleet
    .command("keygen")
    .description("make a key pair: the private key in NAME, and the public key in NAME.pub")
    .argument("<name>")
    .action((name) => keygen(name, io));

  const command = fleet
    .command("sign")
    .description("print a signed bundle; each setting that it names is replaced whole, and the others are kept")
    .requiredOption("--key <file>", "the private key of fleet keygen")
    .requiredOption("--serial <number>", "higher than that of every earlier bundle", checked(parseSerial))
    .action((options) => printBundle(options, io));
  // The others are known too, so that they can be refused with a reason.
  for (const edit of EDITS) command.addOption(optionOf(edit).hideHelp(!!whyNotSigned(edit)));
}

function parseSerial(text: string): number {
  if (!/^\d+$/.test(text.trim()) || !isSerial(Number(text)))
    throw new Error("Give a whole number from 1, of up to 15 digits.");
  return Number(text);
}

function whyNotSigned({ option, key = "" }: Edit): string | undefined {
  if (BUNDLE_KEYS.includes(key) || option === "pin" || option === "unset") return undefined;
  if (RELATIVE_EDIT.test(option))
    return "edits what one device has stored. A bundle gives each list, and the pins, whole";
  if (SECRET_EDIT.test(option)) return "holds a secret, and a bundle is public. Set it with porthole provision";
  return "is not for a bundle, which has only lists, limits, pins and roots. Set it with porthole provision";
}

function keygen(name: string, io: Io): void {
  if (/(^|[\\/])$|\.pub$/i.test(name)) throw new UsageError("Give a name for the private key's file, without .pub.");
  const publicName = `${name}.pub`;
  const taken = [name, publicName].find((path) => lstatSync(path, { throwIfNoEntry: false }));
  if (taken) throw new Error(`${taken} exists already. A key is never replaced: devices may depend on it.`);
  const { privateKey, publicKey } = generateKeyPairSync("ec", {
    namedCurve: "P-256",
    privateKeyEncoding: { type: "pkcs8", format: "pem" },
    publicKeyEncoding: { type: "spki", format: "pem" },
  });
  writeNewFile(name, Buffer.from(privateKey));
  try {
    writeNewFile(publicName, Buffer.from(publicKey));
  } catch (error) {
    rmSync(name);
    throw error;
  }
  chmodSync(publicName, PUBLIC_FILE);
  io.stdout.write(printable(`Wrote the private key to ${name}. Keep it secret: it signs your devices' settings.\n`));
  io.stdout.write(printable(`Wrote the public key to ${publicName}. Give it to each device with --fleet-key.\n`));
}

/** By NVS key. `""` removes a setting. */
async function readSettings({ unset = [], ...options }: SignOptions, io: Io): Promise<Record<string, string>> {
  for (const edit of EDITS) {
    const reason = optionOf(edit).attributeName() in options && whyNotSigned(edit);
    if (reason) throw new UsageError(`--${edit.option} ${reason}.`);
  }
  const other = unset.find((key) => !BUNDLE_KEYS.includes(key));
  if (other !== undefined) throw new UsageError(`--unset takes one of ${BUNDLE_KEYS.join(", ")}, not ${quote(other)}.`);

  const image = new NvsImage();
  applyChanges(image, await readChanges(options, io), DEFAULT_NAMESPACE, io);
  const named = BUNDLE_KEYS.filter((key) => unset.includes(key) || image.get(DEFAULT_NAMESPACE, key));
  if (named.length === 0) throw new UsageError("Nothing to sign: give --allow or another setting.");
  return Object.fromEntries(named.map((key) => [key, image.getText(DEFAULT_NAMESPACE, key) ?? ""]));
}

function signJws(payload: object, key: KeyObject): string {
  const signed = [{ alg: "ES256" }, payload].map((part) => Buffer.from(JSON.stringify(part)).toString("base64url"));
  const signature = sign("sha256", Buffer.from(signed.join(".")), { key, dsaEncoding: "ieee-p1363" });
  return [...signed, signature.toString("base64url")].join(".");
}

async function printBundle(options: SignOptions, io: Io): Promise<void> {
  const settings = await readSettings(options, io);
  const key = about("--key", () => privateKeyIn(options.key, readBytes(options.key)));
  const bundle = `${signJws({ serial: options.serial, ...settings }, key)}\n`;
  if (bundle.length > MAX_BUNDLE_BYTES) {
    throw new Error(`The bundle has ${bundle.length} bytes, and a device takes ${MAX_BUNDLE_BYTES} at most.`);
  }
  io.stdout.write(bundle);
  if (!io.stderr.isTTY) return;
  const kept = BUNDLE_KEYS.filter((name) => !(name in settings));
  io.stderr.write(`Serial ${options.serial} replaces ${Object.keys(settings).join(", ")}.\n`);
  if (kept.length > 0) io.stderr.write(`Each device keeps the ${kept.join(", ")} that it has.\n`);
}
