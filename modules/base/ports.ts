import type { Stage } from "./stage";
import type { Address } from "./url/address";

/**
 * What a host supplies. `modules/` reaches the outside through these and through the standard
 * `TextEncoder` and `TextDecoder` globals, and through nothing else.
 *
 * A port that knows why it failed throws or reports a `Failure`; any other error is wrapped by its caller.
 */
export interface Ports {
  /** Starts a connection. No callback runs before this returns. */
  connect(options: SocketOptions): Socket;
  /** The addresses of a name, as text. Rejects, or gives none, when it does not resolve. */
  resolve(name: string): Promise<string[]>;
  /** @internal The simulator's `--resolve`: where a name and port lead, in place of DNS. No device has it. */
  fixedAnswers?(name: string, port?: number): readonly Endpoint[];
  readonly files: Files;
  /** @internal A root for the audit log alone, as a virtual device has. */
  readonly auditFiles?: Files;
  /** Where several hosts share a files root: letters and digits that are this one's alone, for its temporary files. */
  readonly instance?: string;
  /** The files are on a computer's disk, so no limit is needed to keep erases from wearing out a flash. */
  readonly hasDisk?: boolean;
  readonly settings: Settings;
  startTimer(delayMs: number, callback: () => void): Closable;
  /** Milliseconds on a clock that never steps or wraps. */
  ticks(): number;
  /** Milliseconds since 1970, as far as the device knows. */
  now(): number;
  /** The budget. A host without one gets 16 MiB of its script heap. */
  readonly memory?: HostMemory;
  /** The longest string, in UTF-8 bytes, that the script heap can take now. Past `enough`, it may say less. */
  bodyCeiling(enough?: number): number;
  /** On a host whose script heap can run out. */
  readonly heap?: ScriptHeap;
  /** How many of `wanted` bytes the script heap has free, on a host where it can run out. */
  heapRoom?(wanted: number): number;
  /** The same for XS's slots. */
  slotRoom?(wanted: number): number;
  readonly limits: HostLimits;
  /** Decoders beside those of Unicode and the single-byte charsets. */
  readonly charsets?: Charsets;
  sha256?(): Digest;
  /** @internal Whether `signature`, as R and S, holds for the pieces of `message`. `key` is a P-256 SPKI in DER. */
  verifyEs256?(key: Uint8Array, message: readonly Uint8Array[], signature: Uint8Array): boolean;
  /** A stage that decodes one body. */
  inflate?(this: void, coding: Coding): Stage;
}

/** @internal With no port, the one that was asked for is dialled. */
export interface Endpoint {
  readonly address: Address;
  readonly port?: number;
}

export type Coding = "gzip" | "deflate";

/** Memory outside the script heap, where that is small. The budget counts it. */
export interface HostMemory {
  readonly bytes: number;
  /** The most of it that the host itself takes for a TLS handshake, for the connection after that, and for `inflate`. */
  readonly handshakeBytes: number;
  readonly tlsBytes: number;
  readonly inflateBytes: number;
  /** Zeros; undefined if the system has no block of that size. */
  allocate(bytes: number): Uint8Array | undefined;
  free(block: Uint8Array): void;
}

/** What `memory/heap.ts` needs of an engine with a small heap. */
export interface ScriptHeap {
  /** How many slots a result may take now. */
  spareSlots(): number;
  /** Whether `name` may become a property name, which is kept for good, within `share` of the room for new ones. */
  affordsName(name: string, share: number): boolean;
  /** One string from pieces of well-formed UTF-8, with no second copy in the heap. */
  join(pieces: readonly Uint8Array[]): string;
}

export interface HostLimits {
  /** Calls that use the network at once; later ones wait. */
  readonly activeCalls: number;
  readonly tlsConnections: number;
  /** The size of the buffer that an exchange reads its socket into. A turn lasts as long as a reader takes for that much. */
  readonly readBytes: number;
  /** The longest tool input, as JSON text. */
  readonly inputBytes: number;
  /** The most members and elements in a tool input. */
  readonly inputValues: number;
  /** The most that `max_body_bytes` counts for. */
  readonly bodyBytes?: number;
  readonly ipv6: boolean;
}

/** `close()` may be repeated, never throws, and no callback follows it. */
export interface Closable {
  close(): void;
}

export interface SocketOptions {
  /** An IP address, never a name; IPv6 without brackets. */
  readonly address: string;
  readonly port: number;
  /** Asks for TLS: the name or address that the server's certificate must be for. */
  readonly tlsHost?: string;
  /** @internal The host's pin or the owner's roots, in place of those that are stored. */
  readonly trust?: { readonly pin?: string; readonly stored?: string };
  /** `count` bytes are ready, in all. The owner may read them in later turns; until it has, the server is held up. */
  onReadable(count: number): void;
  /** `count` bytes may be written. The first call says that the connection is up and, with TLS, trusted. */
  onWritable(count: number): void;
  /** The connection is over, and all that arrived has been read. No `error` means a clean end: with TLS, close_notify. */
  onError(error?: unknown): void;
}

/** A byte stream in the shape of ECMA-419. Its owner closes it, after `onError` too. */
export interface Socket extends Closable {
  /** Fills `into`, which is no longer than what is left of `onReadable`'s count. */
  read(into: Uint8Array): void;
  /** Copies `bytes`, which are no more than what is left of `onWritable`'s count. */
  write(bytes: Uint8Array): void;
}

/** Paths are relative to the files root, use `/`, and are already checked. A full disk throws `NoSpace`. */
export interface Files {
  stat(path: string): { readonly size: number; readonly isFolder: boolean } | undefined;
  /** Makes or empties a file in a folder that exists. */
  create(path: string): FileWriter;
  open(path: string): FileReader;
  /** Makes one folder in a folder that exists. */
  makeFolder(path: string): void;
  /** Moves a file or folder in one step, replacing a file at `to`. */
  rename(from: string, to: string): void;
  /** Removes a file or an empty folder, if it is there. */
  remove(path: string): void;
  /** The names in a folder; `""` is the root. */
  list(path: string): Iterable<string>;
  /** For a host whose `stat` searches the folder: what that would give for the name that a `list` has just given. */
  lastListed?(): ReturnType<Files["stat"]>;
  /** Undefined where the host cannot tell. Counting can be slow, so it may stop at any figure from `enough` up. */
  freeBytes(enough?: number): number | undefined;
  /** A write that fails leaves its file as it was last flushed, and frees the space that it took. */
  readonly undoesFailedWrites?: boolean;
  /** For the owner: formats a chip's damaged storage, which loses every file on it. Throws if the storage mounts. */
  format?(): void;
  /**
   * For the owner: erases every sector of a chip's storage, whether it mounts or not. From the call on, every other use of
   * the files throws `StorageFailed`, so restart when it is done. After a power cut, call it again.
   */
  erase?(): Promise<void>;
}

export interface FileWriter extends Closable {
  write(bytes: Uint8Array): void;
  /** Makes all that was written durable. */
  flush(): void;
}

export interface FileReader extends Closable {
  /** Reads on from the last read. Returns the count, 0 at the end. */
  read(into: Uint8Array): number;
}

/** NVS strings. A write happens whole or not at all, and throws in the second case. */
export interface Settings {
  /** Undefined when the key is absent. Throws when it holds another type or cannot be read. */
  get(namespace: string, key: string): string | undefined;
  set(namespace: string, key: string, value: string): void;
  remove(namespace: string, key: string): void;
  /** @internal For the owner's backup, restore and reset. */
  readonly raw?: RawSettings;
  /** @internal Where several programs share the settings: makes all the changes in one step, or throws and makes none. */
  replace?(namespace: string, changes: readonly SettingChange[]): void;
}

/** @internal Its value is read only when it is needed, since a chip's heap does not hold several. `""` removes the key. */
export interface SettingChange {
  readonly key: string;
  read(this: void): string;
}

/** @internal */
export interface RawKey {
  readonly namespace: string;
  readonly key: string;
  /** ESP-IDF's `nvs_type_t`. */
  readonly type: number;
  /** Of the value. A string's counts its final NUL, and a number is little-endian. */
  readonly size: number;
}

/** @internal The keys of every namespace and type, as bytes. */
export interface RawSettings {
  /** In the store's own order, which any write may change. Undefined past the last. */
  keyAt(index: number): RawKey | undefined;
  read(key: RawKey, into: Uint8Array): void;
  /** Happens whole or not at all. */
  write(key: RawKey, bytes: Uint8Array): void;
  /** Removes them all, also from a store that is damaged. */
  erase(): void;
}

export interface Digest {
  update(bytes: Uint8Array): void;
  finish(): Uint8Array;
}

/** An encoding of text that needs no state between characters. */
export interface Charset {
  /** Whether a byte below 0x80 that starts a character is that ASCII character. */
  readonly extendsAscii: boolean;
  /** Where each byte is a character: those of the bytes from 0x80 on. */
  readonly upperHalf?: string;
  /** Where the core decodes it: converts what fits to UTF-8, and gives the two counts as `Scan.widen` does. */
  convert?(source: Uint8Array, target: Uint8Array, isLast: boolean): number;
  /** Otherwise: the `character` that starts at `at`, or INCOMPLETE if `bytes` end inside it. */
  read?(bytes: Uint8Array, at: number): number;
}

/** More charsets, by their names in the WHATWG Encoding Standard. */
export type Charsets = (name: string) => Charset | undefined;
