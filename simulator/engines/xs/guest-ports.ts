// The XS end of the bridge: ports whose work is done by port-server.ts in Node.
import { PLAIN_MEMORY } from "../../../modules/base/memory/budget";
import type { Closable, Files, Ports, Socket, SocketOptions } from "../../../modules/base/ports";
import { Inflater } from "../../../modules/net/gzip/inflater";
import { eastAsianCharset } from "../../../modules/read/charsets/east-asian/decoders";
import { type Call, caller, remoteSettings } from "../bridge/calls";
import { decode, type PackedError, unpackError } from "../bridge/message";
import type { PortMethods, Root } from "./port-server";

declare function issueCommand(request: ArrayBufferLike): ArrayBuffer;

type Listener = (event: string, ...values: never[]) => void;

const call: Call<PortMethods> = caller(issueCommand);
const listeners = new Map<number, Listener>();

Object.assign(globalThis, {
  handleCommand(message: ArrayBuffer): void {
    const [handle, event, ...values] = decode(new Uint8Array(message));
    listeners.get(handle as number)?.(event as string, ...(values as never[]));
  },
});

/** Passes a handle's events to `listener` until it is closed. Some may be on their way by then. */
export function subscribe(handle: number, listener: Listener): Closable {
  listeners.set(handle, listener);
  return { close: () => void (listeners.delete(handle) && call("close", handle)) };
}

function once(handle: number, listener: Listener): Closable {
  const subscription = subscribe(handle, (event, ...values) => {
    subscription.close();
    listener(event, ...values);
  });
  return subscription;
}

function connect(owner: SocketOptions): Socket {
  const handle = call("connect", owner.address, owner.port, owner.tlsHost, owner.trust);
  let [taken, written] = [0, 0];
  const { close } = subscribe(handle, (event, value: unknown) => {
    if (event === "ended") return owner.onError(value === undefined ? undefined : unpackError(value as PackedError));
    // The others give a total since the connection's start, because reads and writes cross them on their way.
    const total = value as number;
    if (event === "readable" && total > taken) owner.onReadable(total - taken);
    if (event === "writable" && total > written) owner.onWritable(total - written);
  });
  return {
    read(into) {
      taken += into.length;
      into.set(call("read", handle, into.length));
    },
    write(bytes) {
      written += bytes.length;
      call("write", handle, bytes);
    },
    close,
  };
}

function resolve(name: string): Promise<string[]> {
  return new Promise((fulfil, reject) => {
    once(call("resolve", name), (event, value) => (event === "resolved" ? fulfil(value) : reject(unpackError(value))));
  });
}

export const bridgedFiles = (root: Root): Files => ({
  stat: (path) => call("files.stat", root, path),
  create(path) {
    const handle = call("files.create", root, path);
    return {
      write: (bytes) => void call("write", handle, bytes),
      flush: () => call("flush", handle),
      close: () => call("close", handle),
    };
  },
  open(path) {
    const handle = call("files.open", root, path);
    return {
      read(into) {
        const bytes = call("read", handle, into.length);
        into.set(bytes);
        return bytes.length;
      },
      close: () => call("close", handle),
    };
  },
  makeFolder: (path) => call("files.makeFolder", root, path),
  rename: (from, to) => call("files.rename", root, from, to),
  remove: (path) => call("files.remove", root, path),
  list: (path) => call("files.list", root, path),
  freeBytes: () => call("files.freeBytes", root),
});

function sha256(): ReturnType<NonNullable<Ports["sha256"]>> {
  const handle = call("sha256");
  return { update: (bytes) => call("digest.update", handle, bytes), finish: () => call("digest.finish", handle) };
}

function verifyEs256(key: Uint8Array, pieces: readonly Uint8Array[], signature: Uint8Array): boolean {
  const message = new Uint8Array(pieces.reduce((sum, piece) => sum + piece.length, 0));
  pieces.reduce((at, piece) => (message.set(piece, at), at + piece.length), 0);
  return call("verifyEs256", Array.from(key), Array.from(signature), message);
}

export function bridgedPorts(): Ports {
  const { limits, hasSha256, hasInflate } = call("describe");
  return {
    connect,
    resolve,
    files: bridgedFiles("flash"),
    settings: remoteSettings(call),
    startTimer: (delayMs, callback) => once(call("startTimer", delayMs), () => callback()),
    ticks: () => call("ticks"),
    now: () => call("now"),
    bodyCeiling: () => call("bodyCeiling"),
    limits,
    sha256: hasSha256 ? sha256 : undefined,
    verifyEs256,
    inflate: hasInflate ? (coding) => new Inflater(coding, PLAIN_MEMORY) : undefined,
    charsets: (name) => eastAsianCharset(name, () => call("charsetTables")),
  };
}
