import { invalidInput, quote } from "../../base/failure";
import { writeValue } from "../../base/json/stream";
import { JsonBytes } from "../../base/json/values";
import { noMemory } from "../../base/memory/budget";
import { ByteBuffer } from "../../base/memory/buffer";
import type { Files } from "../../base/ports";
import { MAX_PATH_DEPTH, scopeFolder } from "../../files/path";
import { TEMPORARY_PREFIX } from "../../files/temporary";
import type { ToolContext } from "../define-tool";

export interface ListInput {
  path?: string;
  offset?: number;
}

export interface StoredFile {
  readonly path: string;
  readonly size: number;
}

const PAGE_BYTES = 4096;

/** Undefined too for what no tool could open, such as a link that leads out of a desktop's folder. */
function visibleAt(files: Files, path: string): ReturnType<Files["stat"]> {
  if (path.toLowerCase().startsWith(TEMPORARY_PREFIX)) return undefined;
  try {
    return files.stat(path);
  } catch (error) {
    if ((error as { code?: string }).code === "PathOutOfScope") return undefined;
    throw error;
  }
}

/** Visits the files at and under a checked path, from the `offset`th on. False if `visit` stopped it by giving false. */
export function visitFiles(files: Files, top: string, offset: number, visit: (file: StoredFile) => boolean): boolean {
  const found = top ? files.stat(top) : { size: 0, isFolder: true };
  if (!found) throw invalidInput(`There is nothing at ${quote(top)}.`, "Leave path out to list all files.");
  if (!found.isFolder) return offset > 0 || visit({ path: top, size: found.size });
  const open = (path: string): [string, Iterator<string>] => [path && `${path}/`, files.list(path)[Symbol.iterator]()];
  const folders = [open(top)];
  try {
    while (folders.length) {
      const [prefix, names] = folders[folders.length - 1];
      const { done, value } = names.next();
      const path = prefix + value;
      const entry = done ? void folders.pop() : visibleAt(files, path);
      if (!entry) continue;
      if (!entry.isFolder && offset-- <= 0 && !visit({ path, size: entry.size })) return false;
      if (entry.isFolder && path.split("/").length < MAX_PATH_DEPTH) folders.push(open(path));
    }
    return true;
  } finally {
    for (const [, names] of folders) names.return?.();
  }
}

export async function listFiles(input: ListInput, { porthole, call }: ToolContext): Promise<object> {
  const { ports, oversight } = porthole;
  const { offset = 0 } = input;
  const top = scopeFolder(input.path ?? "");
  oversight.admitLocal(call, false, `/${top}`);
  await call.reserve(PAGE_BYTES + 512);
  const page = new ByteBuffer(call.lease, PAGE_BYTES);
  let count = 0;
  if (!page.writeText("[")) throw noMemory("the list");
  const isWhole = visitFiles(ports.files, top, offset, (file) => {
    const mark = page.length;
    call.check();
    // The space keeps room for the closing bracket.
    const fits = page.writeText(count ? "," : "") && writeValue(file, page) && page.writeText(" ");
    page.truncate(fits ? page.length - 1 : mark);
    if (fits) count++;
    return fits;
  });
  if (!page.writeText("]") || !(isWhole || count)) throw noMemory("the list");
  return {
    files: new JsonBytes(page),
    free_bytes: ports.files.freeBytes() ?? null,
    truncated: !isWhole,
    ...(!isWhole && { next_offset: offset + count }),
  };
}
