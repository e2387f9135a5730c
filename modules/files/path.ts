import { Failure, invalidInput, quote } from "../base/failure";
import type { Files } from "../base/ports";
import { encodeUtf8 } from "../base/text/utf8";
import { TEMPORARY_PREFIX } from "./temporary";

export const MAX_PATH_BYTES = 200;
export const MAX_PATH_DEPTH = 8;

// Backslashes and colons lead elsewhere on Windows, where the simulator runs too.
const FORBIDDEN = /^~|[\0-\x1f\x7f-\x9f\\:]/;
const CLIMBS = /^\.\.[. ]*$/;

/** The plain form of a model's path, which is inside the files root. A leading `/` means that root. Throws `PathOutOfScope`. */
export function scopePath(text: string): string {
  const refuse = (why: string): Failure =>
    new Failure(
      "PathOutOfScope",
      `The path ${quote(text)} ${why}.`,
      "Use a relative path such as downloads/data.json.",
    );
  const path = text.trim();
  if (path.length > MAX_PATH_BYTES || encodeUtf8(path).length > MAX_PATH_BYTES) {
    throw refuse(`is over ${MAX_PATH_BYTES} bytes`);
  }
  const names = path.split("/").filter((name) => name && name !== ".");
  if (FORBIDDEN.test(path) || names.some((name) => CLIMBS.test(name))) throw refuse("is not inside the files root");
  if (!names.length || path.endsWith("/") || path.endsWith("/.")) throw refuse("does not name a file");
  if (names.length > MAX_PATH_DEPTH) throw refuse(`is over ${MAX_PATH_DEPTH} levels deep`);
  if (names[0].toLowerCase().startsWith(TEMPORARY_PREFIX)) throw refuse("is reserved for temporary files");
  return names.join("/");
}

/** The same for what may be a folder. The root is `""`. */
export function scopeFolder(text: string): string {
  const names = text.trim().split("/", MAX_PATH_BYTES);
  const path = names.filter((name) => name && name !== ".").join("/");
  return path && scopePath(path);
}

/** The size of the file at a checked path. Throws if there is none. */
export function requireFile(files: Files, path: string): number {
  const found = files.stat(path);
  if (found && !found.isFolder) return found.size;
  const message = found ? `${quote(path)} is a folder, not a file.` : `There is no file ${quote(path)}.`;
  throw invalidInput(message, "List the files to see their paths.");
}
