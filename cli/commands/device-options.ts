import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { type Command, InvalidArgumentError, Option } from "commander";
import { Failure, messageOf } from "../../modules/base/failure";
import { certificatesIn } from "../../nvs/pem";
import type { PolicyFile } from "../../simulator/app";
import { DEFAULT_FLASH_BYTES, DEFAULT_FOLDER } from "../../simulator/device";
import type { Faults } from "../../simulator/faults/faults";
import { type FixedAnswer, parseFixedAnswer } from "../../simulator/fixed-answers";
import { ENGINE_NAMES, type EngineName, Session, type SessionOptions } from "../../simulator/session";
import { Interrupt } from "../interrupt";
import { type Io, printable, readText, UsageError } from "../io";
import { Board, DEFAULT_SILENCE_MS } from "../port/board";
import { checked, namespaceOption, parseBytes } from "./nvs-options";

export interface FolderOptions {
  readonly device: string;
  readonly resolve?: FixedAnswer[];
  readonly ca?: string[];
  readonly flashSize: number;
}

export interface DeviceOptions extends FolderOptions {
  readonly namespace?: string;
  readonly allow?: string;
  readonly appHosts?: string;
  readonly policy?: string;
  readonly engine: EngineName;
  readonly fault?: Faults;
  readonly port?: string;
  readonly portTimeout?: number;
  /** No option: set by a command that runs until it is told to end. */
  readonly staysOn?: boolean;
}

function addAnswer(text: string, answers: FixedAnswer[] = []): FixedAnswer[] {
  return [...answers, checked(parseFixedAnswer)(text)];
}

function addEntries(text: string, earlier?: string): string {
  return earlier ? `${earlier},${text}` : text;
}

const FAULT_FORMS = "slow=BYTES_A_SECOND, drop=BYTES, full=BYTES or power=NTH_WRITE";

function addFault(text: string, faults?: Faults): Faults {
  const [, kind, amount] = /^(slow|drop|full|power)=(.+)$/.exec(text.replace(/\s/g, "").toLowerCase()) ?? [];
  if (!kind) throw new InvalidArgumentError(`Write ${FAULT_FORMS}.`);
  const value = checked(parseBytes)(amount);
  const least = kind === "slow" || kind === "power" ? 1 : 0;
  if (value < least || !Number.isSafeInteger(value)) {
    throw new InvalidArgumentError(`${kind} takes a number from ${least} to ${Number.MAX_SAFE_INTEGER}.`);
  }
  return { ...faults, [kind]: value };
}

function parseSeconds(text: string): number {
  const seconds = Number(text);
  if (seconds >= 0.1 && seconds <= 3600) return seconds;
  throw new InvalidArgumentError("Give seconds, from 0.1 to 3600.");
}

/** The options of every command that runs the virtual device or talks to a board. */
export function addDeviceOptions(command: Command): Command {
  const virtualOnly = addVirtualOptions(command).options.map((option) => option.attributeName());
  const port = new Option("--port <path>", "a board's serial port or tcp://127.0.0.1:PORT, not a virtual device");
  const patience = `how long the board may be silent (default: ${DEFAULT_SILENCE_MS / 1000})`;
  return command.addOption(port.conflicts(virtualOnly)).option("--port-timeout <seconds>", patience, parseSeconds);
}

/** The options that hold for any app on a virtual device. */
export function addFolderOptions(command: Command): Command {
  return command
    .option("--device <dir>", "the virtual device: nvs.bin and flash/", DEFAULT_FOLDER)
    .option("--resolve <name=address>", "where a name leads, each side with a :PORT if you like; repeatable", addAnswer)
    .option("--ca <file>", "trust this PEM root too; repeatable", (file, files: string[] = []) => [...files, file])
    .option("--flash-size <bytes>", "the size of the virtual flash", checked(parseBytes), DEFAULT_FLASH_BYTES);
}

function addVirtualOptions(command: Command): Command {
  return addFolderOptions(command)
    .addOption(namespaceOption())
    .option("--allow <list>", "the allowlist for this run only", addEntries)
    .option("--app-hosts <list>", "the app's own hosts, such as token endpoints, for this run only", addEntries)
    .option("--policy <file>", "layers and phases, as JSON")
    .addOption(new Option("--engine <name>", "what runs the device code").choices(ENGINE_NAMES).default("node"))
    .option("--fault <kind=amount>", `${FAULT_FORMS}; repeatable`, addFault);
}

async function readPolicy(path: string, io: Io): Promise<PolicyFile> {
  const text = await readText(path, io);
  try {
    // An explicit `null` must be refused as a policy, not taken for none.
    return JSON.parse(text) ?? [];
  } catch (error) {
    throw new UsageError(`${path} is not JSON: ${messageOf(error)}`);
  }
}

async function readRoots(path: string, io: Io): Promise<string> {
  const text = await readText(path, io);
  try {
    return certificatesIn(Buffer.from(text)).join("");
  } catch {
    throw new UsageError(`${path} does not hold PEM certificates.`);
  }
}

export async function readFolderOptions(
  options: FolderOptions,
  io: Io,
): Promise<Pick<SessionOptions, "folder" | "flashBytes" | "resolve" | "roots">> {
  const { device: folder, flashSize: flashBytes, resolve } = options;
  if (existsSync(folder) && !statSync(folder).isDirectory()) {
    throw new UsageError(`${folder} is a file. --device takes the folder that holds nvs.bin and flash/.`);
  }
  const roots = (await Promise.all((options.ca ?? []).map((path) => readRoots(path, io)))).join("");
  return { folder, flashBytes, resolve, roots };
}

/** Why there is no device, if that is so. Most commands make one on first use, which would hide a slip in its name. */
export function missingDevice({ port, device }: DeviceOptions): string | undefined {
  if (port !== undefined || existsSync(join(device, "nvs.bin"))) return undefined;
  return `${device} is not a virtual device: ${existsSync(device) ? "it has no nvs.bin" : "there is no such folder"}.`;
}

async function startVirtual(options: DeviceOptions, io: Io, onNotice: (text: string) => void): Promise<Session> {
  const { namespace, allow, appHosts, engine, fault: faults, staysOn } = options;
  if (options.portTimeout) throw new UsageError("--port-timeout goes with --port.");
  const device = await readFolderOptions(options, io);
  const policy = options.policy === undefined ? undefined : await readPolicy(options.policy, io);
  return Session.start({ ...device, namespace, allow, appHosts, policy, engine, faults, staysOn, onNotice });
}

function joinBoard(port: string, seconds: number | undefined, onNotice: (text: string) => void): Promise<Session> {
  if (!port.trim()) throw new UsageError("--port is empty. Give a serial port, such as /dev/ttyUSB0 or COM3.");
  const silenceMs = seconds ? seconds * 1000 : DEFAULT_SILENCE_MS;
  return Session.join((listener) => Board.connect(port, silenceMs, listener), onNotice);
}

/**
 * Runs `use` on the device that `options` describe. Afterwards a virtual device is stopped, and a board let go.
 * `signal` says that the command has been told to end.
 */
export async function withDevice<T>(
  options: DeviceOptions,
  io: Io,
  use: (session: Session, signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const { port, portTimeout } = options;
  const onNotice = (text: string): void => void io.stderr.write(`${printable(text)}\n`);
  const session = await (port === undefined
    ? startVirtual(options, io, onNotice)
    : joinBoard(port, portTimeout, onNotice));
  const interrupt = new Interrupt(io);
  try {
    return await interrupt.limit(use(session, interrupt.signal));
  } finally {
    await session.close().finally(() => interrupt.close());
  }
}

/** The result of an owner's command. Throws its failure. */
export async function ask<T>(session: Session, request: object): Promise<T> {
  const reply = await session.request(request);
  if (reply.error) throw new Failure(reply.code as Failure["code"], String(reply.error), String(reply.hint));
  return reply as T;
}
