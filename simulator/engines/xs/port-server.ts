// The Node end of the bridge: it works a host's ports on behalf of guest-ports.ts.
import { readCharsetTables } from "../../../hosts/node/charsets";
import type { Closable, Digest, FileReader, FileWriter, Ports, SocketOptions } from "../../../modules/base/ports";
import { settingsMethods } from "../bridge/settings-methods";
import { encode, packError } from "../bridge/message";

/** Delivers an event to XS. */
export type Send = (message: Uint8Array) => void;

/** Which of a virtual device's folders. */
export type Root = "flash" | "audit";

type Stream = FileReader & Omit<FileWriter, "flush">;

export type PortMethods = ReturnType<PortServer["methods"]>;

/** XS knows each socket, timer, file and digest by a handle, from 1 up. */
export class PortServer implements Closable {
  private readonly held = new Map<number, object>();
  private lastHandle = 0;

  constructor(
    private readonly ports: Ports,
    private readonly send: Send,
    private readonly auditFiles = ports.files,
  ) {}

  methods() {
    const { ports } = this;
    const roots = { flash: ports.files, audit: this.auditFiles };
    return {
      ...settingsMethods(ports.settings),
      describe: () => ({ limits: ports.limits, hasSha256: !!ports.sha256, hasInflate: !!ports.inflate }),
      charsetTables: readCharsetTables,
      ticks: () => ports.ticks(),
      now: () => ports.now(),
      // JSON has no Infinity.
      bodyCeiling: () => Math.min(ports.bodyCeiling(), Number.MAX_SAFE_INTEGER),
      startTimer: (delayMs: number) => this.hold((handle) => ports.startTimer(delayMs, () => this.emit(handle, "due"))),
      resolve: (name: string) => this.hold((handle) => this.resolve(handle, name)),
      connect: (address: string, port: number, tlsHost?: string, trust?: SocketOptions["trust"]) =>
        this.hold((handle) => this.connect(handle, { address, port, tlsHost, trust })),

      "files.stat": (root: Root, path: string) => roots[root].stat(path),
      "files.create": (root: Root, path: string) => this.hold(() => roots[root].create(path)),
      "files.open": (root: Root, path: string) => this.hold(() => roots[root].open(path)),
      "files.makeFolder": (root: Root, path: string) => roots[root].makeFolder(path),
      "files.rename": (root: Root, from: string, to: string) => roots[root].rename(from, to),
      "files.remove": (root: Root, path: string) => roots[root].remove(path),
      "files.list": (root: Root, path: string) => [...roots[root].list(path)],
      "files.freeBytes": (root: Root) => roots[root].freeBytes(),

      write: (handle: number, bytes: Uint8Array) => void this.get<FileWriter>(handle).write(bytes),
      flush: (handle: number) => this.get<FileWriter>(handle).flush(),
      read: (handle: number, count: number): Uint8Array => {
        const bytes = new Uint8Array(count);
        return bytes.subarray(0, this.get<FileReader>(handle).read(bytes));
      },
      close: (handle: number) => this.release(handle),

      // Only a call's last value can be bytes.
      verifyEs256: (key: number[], signature: number[], message: Uint8Array) =>
        !!ports.verifyEs256?.(Uint8Array.from(key), [message], Uint8Array.from(signature)),
      sha256: () => this.hold(() => ports.sha256?.() as Digest),
      "digest.update": (handle: number, bytes: Uint8Array) => this.get<Digest>(handle).update(bytes),
      "digest.finish": (handle: number) => {
        const digest = this.get<Digest>(handle).finish();
        this.release(handle);
        return digest;
      },
    };
  }

  close(): void {
    for (const handle of this.held.keys()) this.release(handle);
  }

  private hold(make: (handle: number) => object): number {
    const handle = ++this.lastHandle;
    this.held.set(handle, make(handle));
    return handle;
  }

  private get<T>(handle: number): T {
    if (!this.held.has(handle)) throw new Error("used after it was closed");
    return this.held.get(handle) as T;
  }

  private release(handle: number): void {
    (this.held.get(handle) as Partial<Closable> | undefined)?.close?.();
    this.held.delete(handle);
  }

  private emit(handle: number, event: string, value?: unknown): void {
    this.send(encode([handle, event, value]));
  }

  private resolve(handle: number, name: string): Promise<void> {
    return this.ports.resolve(name).then(
      (addresses) => this.emit(handle, "resolved", addresses),
      (error) => this.emit(handle, "rejected", packError(error)),
    );
  }

  /** Bytes stay in the host's socket until XS reads them, so a slow reader holds the server up. */
  private connect(handle: number, peer: Pick<SocketOptions, "address" | "port" | "tlsHost" | "trust">): Stream {
    let [taken, written] = [0, 0];
    let open = true;
    const socket = this.ports.connect({
      ...peer,
      onReadable: (count) => this.emit(handle, "readable", taken + count),
      onWritable: (count) => this.emit(handle, "writable", written + count),
      onError: (error) => {
        open = false;
        socket.close();
        this.emit(handle, "ended", error === undefined ? undefined : packError(error));
      },
    });
    return {
      read(into) {
        taken += into.length;
        socket.read(into);
        return into.length;
      },
      write(bytes) {
        written += bytes.length;
        // XS may not have heard of the end yet.
        if (open) socket.write(bytes);
      },
      close: () => socket.close(),
    };
  }
}
