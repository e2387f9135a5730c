// A device's keys and files, through its console. modules/device/transfer/ is the other side.
import { setTimeout as sleep } from "node:timers/promises";
import { Failure, quote } from "../../modules/base/failure";
import type { RawKey } from "../../modules/base/ports";
import { PIECE_BYTES } from "../../modules/device/transfer/place";
import { AUDIT_FOLDER, OWN_FOLDER, TEMPORARY_PREFIX } from "../../modules/files/temporary";
import { type Item, NvsImage } from "../../nvs/image";
import { fromRaw, toRaw } from "../../nvs/raw";
import type { Session } from "../../simulator/session";
import { ask } from "../commands/device-options";
import { MAX_BACKUP_BYTES, MAX_ENTRIES, sha256, sum } from "./contents";

/** For a file or key that a noisy cable damages, or that changes while it is read. */
const MAX_TRIES = 4;
/** A chip refuses a command while its calls have the memory. This waits a minute for them. */
const BUSY_TRIES = 120;
const BUSY_WAIT_MS = 500;
const GARBLED = ["ChecksumMismatch", "ReplyDamaged"];

/** The files and folders, with the files' sizes. */
export interface Listing {
  readonly folders: string[];
  readonly sizes: Map<string, number>;
}

interface Piece extends Partial<RawKey> {
  readonly data?: string;
  readonly sha256?: string;
  readonly missing?: true;
}

interface Page {
  readonly entries: { name: string; size?: number }[];
  readonly next_offset?: number;
}

/** Called with how much of a file has moved. */
export type OnProgress = (bytes: number) => void;

function garbled(what: string): Failure {
  const hint = "Check the cable, or try again when the device is idle.";
  return new Failure("ChecksumMismatch", `${what} was damaged on its way, or keeps changing.`, hint);
}

async function retrying<T>(attempt: () => Promise<T>): Promise<T> {
  for (let tries = 1; ; tries++) {
    try {
      return await attempt();
    } catch (error) {
      if (tries === MAX_TRIES || !GARBLED.includes((error as Failure).code)) throw error;
    }
  }
}

export class Storage {
  constructor(
    private readonly session: Session,
    private readonly signal: AbortSignal,
  ) {}

  /** Leaves out unfinished files, which the device's next boot would remove. */
  async list(): Promise<Listing> {
    const listing: Listing = { folders: [], sizes: new Map() };
    await this.listUnder("", listing);
    // A virtual device keeps the audit log outside its flash, so no folder lists it.
    if (!listing.folders.includes(AUDIT_FOLDER)) await this.listUnder(AUDIT_FOLDER, listing);
    return listing;
  }

  /** Undefined if there is no such file. */
  checksum(file: string): Promise<string | undefined> {
    return retrying(async () => (await this.read({ file }))?.last.sha256);
  }

  /** Undefined if there is no such file. A file that is replaced while it is read is read again. */
  readFile(file: string, onProgress: OnProgress): Promise<Buffer | undefined> {
    return retrying(async () => {
      const bytes = (await this.read({ file, data: true }, onProgress))?.bytes;
      if (bytes && sha256(bytes) !== (await this.checksum(file))) throw garbled(quote(file));
      return bytes;
    });
  }

  async readKeys(): Promise<NvsImage> {
    const image = new NvsImage();
    for (let key = 0; key < MAX_ENTRIES; key++) {
      const item = await retrying(async () => {
        const found = await this.read({ key, data: true });
        if (found && sha256(found.bytes) !== found.last.sha256) throw garbled("A key");
        return found && fromRaw(found.first as RawKey, found.bytes);
      });
      if (!item) return image;
      image.set(item.namespace, item.key, item.value);
    }
    throw new Error(`The device lists more than ${MAX_ENTRIES} keys.`);
  }

  /** Stops the device's calls until it restarts. Nothing can be written before this. */
  async beginRestore(): Promise<void> {
    await this.send({ command: "restore", begin: true });
  }

  writeFile(file: string, bytes: Buffer, onProgress: OnProgress): Promise<void> {
    return this.write({ file, size: bytes.length }, bytes, onProgress);
  }

  writeKey(item: Item): Promise<void> {
    const { key, bytes } = toRaw(item);
    return this.write(key, bytes);
  }

  async makeFolder(folder: string): Promise<void> {
    await retrying(() => this.send({ command: "restore", folder }));
  }

  /** A file, an empty folder or a key. */
  async remove(what: { file: string } | { namespace: string; key: string }): Promise<void> {
    await retrying(() => this.send({ command: "restore", ...what, remove: true }));
  }

  private async listUnder(top: string, { folders, sizes }: Listing): Promise<void> {
    const waiting = [top];
    for (const folder of waiting) {
      for (let offset: number | undefined = 0; offset !== undefined;) {
        const page: Page = await retrying(() => this.send<Page>({ command: "backup", folder, offset }));
        for (const { name, size } of page.entries) {
          const path = folder ? `${folder}/${name}` : name;
          if (!folder && name.startsWith(TEMPORARY_PREFIX) && name !== OWN_FOLDER) continue;
          if (size === undefined) waiting.push(path);
          else sizes.set(path, size);
        }
        offset = page.next_offset;
        if (Math.max(waiting.length + sizes.size, offset ?? 0) > MAX_ENTRIES) {
          throw new Error(`The device has more than ${MAX_ENTRIES} files and folders.`);
        }
      }
    }
    folders.push(...waiting.slice(1));
    if (sum(sizes.values()) > MAX_BACKUP_BYTES) {
      throw new Error(
        `The device's files take more than ${MAX_BACKUP_BYTES / 2 ** 20} MiB, which is a backup's limit.`,
      );
    }
  }

  private async read(
    what: object,
    onProgress?: OnProgress,
  ): Promise<{ first: Piece; last: Piece; bytes: Buffer } | undefined> {
    const first = await this.send<Piece>({ command: "backup", ...what });
    if (first.missing) return undefined;
    const pieces: Buffer[] = [];
    for (let last = first; pieces.length <= MAX_BACKUP_BYTES / PIECE_BYTES;) {
      pieces.push(Buffer.from(last.data ?? "", "base64"));
      if (last.sha256) return { first, last, bytes: Buffer.concat(pieces) };
      onProgress?.(pieces.length * PIECE_BYTES);
      last = await this.send<Piece>({ command: "backup", more: true });
    }
    throw new Error("The device sent more than a backup holds.");
  }

  private write(what: object, bytes: Buffer, onProgress?: OnProgress): Promise<void> {
    return retrying(async () => {
      for (let at = 0, isLast = false; !isLast; at += PIECE_BYTES) {
        isLast = at + PIECE_BYTES >= bytes.length;
        const data = bytes.toString("base64", at, at + PIECE_BYTES);
        await this.send({ command: "restore", ...(at === 0 && what), data, ...(isLast && { sha256: sha256(bytes) }) });
        onProgress?.(Math.min(at + PIECE_BYTES, bytes.length));
      }
    });
  }

  private async send<T>(request: object): Promise<T> {
    for (let tries = 1; ; tries++) {
      this.signal.throwIfAborted();
      try {
        return await ask<T>(this.session, request);
      } catch (error) {
        if (tries === BUSY_TRIES || (error as Failure).code !== "Busy") throw error;
        await sleep(BUSY_WAIT_MS);
      }
    }
  }
}
