import { createHash, verify } from "node:crypto";
import { lookup } from "node:dns/promises";
import { PLAIN_MEMORY } from "../../modules/base/memory/budget";
import type { Digest, HostLimits, Ports, Settings } from "../../modules/base/ports";
import { Inflater } from "../../modules/net/gzip/inflater";
import { readTrust } from "../../modules/net/tls/trust";
import { DEFAULT_NAMESPACE } from "../../modules/policy/stored";
import { charsets } from "./charsets";
import { NodeFiles } from "./files";
import { connectTcp } from "./socket";
import { createSecureConnector } from "./tls/connection";

export interface NodeHostOptions {
  readonly settings: Settings;
  /** The folder that tools may write in; made if it is missing. */
  readonly filesRoot: string;
  /** The most bytes that the folder may hold. */
  readonly flashBytes?: number;
  /** Fixed DNS answers by lower-case name. */
  readonly addresses?: Readonly<Record<string, readonly string[]>>;
  /** PEM certificates to trust beside Node's roots and `tls_ca`. */
  readonly roots?: string;
  /** The namespace of the settings that holds `tls_ca` and `tls_pins`. Default `app`. */
  readonly namespace?: string;
  /** The budget for inputs, bodies and results: 16 MiB unless given. */
  readonly memoryBytes?: number;
  readonly limits?: Partial<HostLimits>;
}

const LIMITS: HostLimits = {
  activeCalls: 4,
  tlsConnections: 4,
  readBytes: 256 * 1024,
  inputBytes: 1024 * 1024,
  inputValues: 65536,
  ipv6: true,
};

async function resolve(name: string, fixed: NodeHostOptions["addresses"] = {}): Promise<string[]> {
  if (Object.hasOwn(fixed, name)) return [...fixed[name]];
  // RFC 6761: these names never go to DNS.
  if (name === "localhost" || name.endsWith(".localhost")) return ["127.0.0.1", "::1"];
  const answers = await lookup(name, { all: true }).catch((error: NodeJS.ErrnoException) => {
    throw new Error(error.code);
  });
  // IPv4 first, as on the chip: the first approved address is the one that is dialled.
  return answers.sort((a, b) => a.family - b.family).map(({ address }) => address);
}

function sha256(): Digest {
  const hash = createHash("sha256");
  return { update: (bytes) => void hash.update(bytes), finish: () => hash.digest() };
}

export function verifyEs256(key: Uint8Array, message: readonly Uint8Array[], signature: Uint8Array): boolean {
  const publicKey = { key: Buffer.from(key), format: "der", type: "spki", dsaEncoding: "ieee-p1363" } as const;
  return verify("sha256", Buffer.concat(message), publicKey, signature);
}

export function createNodePorts(options: NodeHostOptions): Ports {
  const { settings, namespace = DEFAULT_NAMESPACE, roots } = options;
  const connectSecure = createSecureConnector((host, trial) => readTrust(settings, namespace, host, roots, trial));
  return {
    connect: (socket) => (socket.tlsHost === undefined ? connectTcp(socket) : connectSecure(socket)),
    resolve: (name) => resolve(name, options.addresses),
    files: new NodeFiles(options.filesRoot, options.flashBytes),
    hasDisk: true,
    settings,
    startTimer(delayMs, callback) {
      const timer = setTimeout(callback, delayMs);
      return { close: () => clearTimeout(timer) };
    },
    ticks: () => performance.now(),
    now: Date.now,
    memory: { ...PLAIN_MEMORY, bytes: options.memoryBytes ?? PLAIN_MEMORY.bytes },
    bodyCeiling: () => Infinity,
    limits: { ...LIMITS, ...options.limits },
    sha256,
    verifyEs256,
    inflate: (coding) => new Inflater(coding, PLAIN_MEMORY),
    charsets,
  };
}
