import { readFile } from "node:fs/promises";
import type { Readable, Writable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { printable, stringify } from "../simulator/json-text";

export { printable };

type Terminal<Stream> = Stream & { readonly isTTY?: boolean; readonly columns?: number };

/** What a command has of its process, so that tests can run one without spawning it. */
export interface Io {
  readonly stdin: Terminal<Readable>;
  readonly stdout: Terminal<Writable>;
  readonly stderr: Terminal<Writable>;
  readonly env: NodeJS.ProcessEnv;
  /** Set by a command that ran but whose answer is no. */
  exitCode?: number | string | null;
}

/** A mistake in how the command was called: one line and exit status 2. */
export class UsageError extends Error {}

/** `printable` keeps line feeds, with which outside text could pass for a line of ours. */
export function oneLine(text: string): string {
  return printable(text.trim().replace(/\s*\n\s*/g, " "));
}

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${count} ${count === 1 ? one : many}`;
}

export function warn(io: Io, message: string): void {
  io.stderr.write(`warning: ${printable(message)}\n`);
}

export function printJson(io: Io, value: unknown, indent = 2): void {
  io.stdout.write(`${printable(stringify(value, indent))}\n`);
}

function decode(bytes: Buffer): string {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return new TextDecoder("utf-16le").decode(bytes);
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return new TextDecoder("utf-16be").decode(bytes);
  return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
}

/** A text file as editors and shells save it, or stdin for `-`. */
export async function readText(path: string, io: Io): Promise<string> {
  const name = path === "-" ? "Standard input" : path;
  const bytes = await (path === "-" ? buffer(io.stdin) : readFile(path)).catch((error: NodeJS.ErrnoException) => {
    const cause = { ENOENT: "there is no such file", EISDIR: "it is a folder" }[error.code ?? ""] ?? error.code;
    throw new UsageError(`${name} cannot be read: ${cause}.`);
  });
  try {
    return decode(bytes);
  } catch {
    throw new UsageError(`${name} is not UTF-8 text. Save it as UTF-8.`);
  }
}
