import { invalidInput, quote } from "../../base/failure";
import { writeValue } from "../../base/json/stream";
import { JsonBytes } from "../../base/json/values";
import { noMemory } from "../../base/memory/budget";
import { ByteBuffer } from "../../base/memory/buffer";
import type { Files, Ports } from "../../base/ports";
import { turnFuel } from "../../base/pump";
import { MAX_PATH_DEPTH, scopeFolder } from "../../files/path";
import { TEMPORARY_PREFIX } from "../../files/temporary";
import type { BuiltInContext } from "../define-tool";

export interface ListInput {
  path?: string;
  offset?: number;
}

export interface StoredFile {
  readonly path: string;
  readonly size: number;
}

interface OpenFolder {
  readonly path: string;
  readonly names: Iterator<string>;
}

const PAGE_BYTES = 4096;
/** Fuel for reading a folder's next name, and for writing out a file's entry. */
const NAME_FUEL = 1024;
const VISIT_FUEL = 4096;
/** Opening a folder on a chip searches the one above from its start, which may take a whole turn. */
const SEARCH_FUEL = 65536;

/** Undefined too for what no tool could open, such as a link that leads out of a desktop's folder. */
function visibleAt(files: Files, path: string): ReturnType<Files["stat"]> {
  try {
    return files.stat(path);
  } catch (error) {
    if ((error as { code?: string }).code === "PathOutOfScope") return undefined;
    throw error;
  }
}

/**
 * Visits the files at and under a checked path, from the `offset`th on. False if `visit` stopped it by giving false.
 * `onTurn` may throw to stop it.
 */
export async function visitFiles(
  ports: Ports,
  top: string,
  offset: number,
  visit: (file: StoredFile) => boolean,
  onTurn?: () => void,
): Promise<boolean> {
  const { files } = ports;
  const found = top ? files.stat(top) : { size: 0, isFolder: true };
  if (!found) throw invalidInput(`There is nothing at ${quote(top)}.`, "Leave path out to list all files.");
  if (!found.isFolder) return offset > 0 || visit({ path: top, size: found.size });
  const open = (path: string): OpenFolder => ({ path, names: files.list(path)[Symbol.iterator]() });
  const folders = [open(top)];
  let fuel = turnFuel(ports);
  async function nextTurn(): Promise<void> {
    await new Promise<void>((resolve) => ports.startTimer(0, resolve));
    onTurn?.();
    fuel = turnFuel(ports);
  }
  try {
    while (folders.length) {
      if (fuel <= 0) await nextTurn();
      const folder = folders[folders.length - 1];
      const { done, value: name } = folder.names.next();
      if (done) {
        folders.pop();
        continue;
      }
      const path = folder.path ? `${folder.path}/${name}` : name;
      fuel -= NAME_FUEL;
      if (path.toLowerCase().startsWith(TEMPORARY_PREFIX)) continue;

      const entry = files.lastListed?.() ?? visibleAt(files, path);
      if (entry?.isFolder && path.split("/").length < MAX_PATH_DEPTH) {
        if (fuel < SEARCH_FUEL) await nextTurn();
        fuel -= SEARCH_FUEL;
        folders.push(open(path));
      }
      if (entry?.isFolder !== false || offset-- > 0) continue;
      if (!visit({ path, size: entry.size })) return false;
      fuel -= VISIT_FUEL;
    }
    return true;
  } finally {
    for (const { names } of folders) names.return?.();
  }
}

export async function listFiles(input: ListInput, { porthole, call }: BuiltInContext): Promise<object> {
  const { ports, oversight } = porthole;
  const { offset = 0 } = input;
  const top = scopeFolder(input.path ?? "");
  oversight.admitLocal(call, false, `/${top}`);
  await call.reserve(PAGE_BYTES + 512);
  const page = new ByteBuffer(call.lease, PAGE_BYTES);
  let count = 0;
  if (!page.writeText("[")) throw noMemory("the list");
  function add(file: StoredFile): boolean {
    const mark = page.length;
    // The space keeps room for the closing bracket.
    const fits = page.writeText(count ? "," : "") && writeValue(file, page) && page.writeText(" ");
    page.truncate(fits ? page.length - 1 : mark);
    if (fits) count++;
    return fits;
  }
  const isWhole = await visitFiles(ports, top, offset, add, () => call.check());
  if (!page.writeText("]") || !(isWhole || count)) throw noMemory("the list");
  return {
    files: new JsonBytes(page),
    free_bytes: ports.files.freeBytes() ?? null,
    truncated: !isWhole,
    ...(!isWhole && { next_offset: offset + count }),
  };
}
