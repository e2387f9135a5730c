import Modules from "modules";
import type { Files, HostLimits, Ports, Settings } from "porthole/base/ports";
import { platform } from "porthole/moddable/platform";
import { readTrust } from "porthole/net/tls/trust";
import { DEFAULT_NAMESPACE } from "porthole/policy/stored";
import { createFiles } from "./files";
import { callsThatFit, createHeapPorts } from "./heap";
import { createMemory, tlsConnectionsThatFit } from "./memory";
import { createResolver } from "./resolver";
import { createSecureConnector } from "./secure";
import { requireStack } from "./stack";
import { connectTcp } from "./tcp";
import { createTicks, startTimer } from "./time";
import "./text";

export interface HostOptions {
  /** The NVS namespace that holds `tls_ca` and `tls_pins`. Default `app`. */
  readonly namespace?: string;
  readonly settings?: Settings;
  /**
   * The folder that tools may use, under the SDK's files root; made on first use. On a chip the default is
   * `porthole-files`. `"/"` is the whole partition, and in the simulator the folder that stands for it.
   */
  readonly filesRoot?: string;
  /** Replaces the SDK's file system, and `filesRoot` with it. */
  readonly files?: Files;
  /** Fixed DNS answers by lower-case name. */
  readonly addresses?: Readonly<Record<string, readonly string[]>>;
  /** Replaces the network's DNS for the names that `addresses` lacks. */
  readonly resolve?: Ports["resolve"];
  /** PEM certificates to trust beside the built-in roots and `tls_ca`. */
  readonly roots?: string;
  /** The budget, outside the XS heap. The default is what the system can spare, or half of the free PSRAM up to 1 MiB. */
  readonly memoryBytes?: number;
  /** The most bytes of a returned body, however much heap is free. */
  readonly bodyCeiling?: number;
  readonly limits?: Partial<HostLimits>;
  readonly sha256?: Ports["sha256"];
  readonly inflate?: Ports["inflate"];
}

/** What `porthole run` builds into an app, so that its settings and files are a virtual device's. */
interface VirtualDevice {
  createPorts(createSdkPorts: (options: HostOptions) => Ports, options: HostOptions): Ports;
}

const LIMITS = Object.freeze({
  readBytes: 1536,
  // The strings of an input, such as its URL, are in the XS heap.
  inputBytes: 6144,
  // Enough for a multipart form of 64 parts.
  inputValues: 200,
  ipv6: false,
});

/** @internal A port that the app has if it includes the manifest in the folder of that name. */
export function optionalPort<Port>(folder: string): Port | undefined {
  const specifier = `porthole/${folder}/port`;
  return Modules.has(specifier) ? (Modules.importNow(specifier) as Port) : undefined;
}

/** Histories and the audit log are in the root that the app names, or else at the top of the storage. */
function createDeviceFiles(filesRoot?: string): Files {
  const named = filesRoot === "/" ? platform.storageRoot : filesRoot;
  return createFiles(named ?? platform.filesRoot, named ?? platform.storageRoot, platform.openVolume?.());
}

/** The ports on an ESP32 or in the Moddable desktop simulator. Call it at run time, not in a preloaded module's body. */
export function createPorts(options: HostOptions = {}): Ports {
  return (
    optionalPort<VirtualDevice>("moddable/virtual")?.createPorts(createSdkPorts, options) ?? createSdkPorts(options)
  );
}

function createSdkPorts(options: HostOptions): Ports {
  requireStack();
  // Before the ports are made, as its measure allows for them.
  const calls = callsThatFit();
  const settings = options.settings ?? platform.createSettings();
  const { namespace = DEFAULT_NAMESPACE, roots, bodyCeiling } = options;
  const connectSecure = createSecureConnector((host, trial) => readTrust(settings, namespace, host, roots, trial));
  return {
    connect: (socket) => (socket.tlsHost === undefined ? connectTcp(socket) : connectSecure(socket)),
    resolve: createResolver(options.addresses, options.resolve),
    files: options.files ?? createDeviceFiles(options.filesRoot),
    settings,
    startTimer,
    ticks: createTicks(),
    now: Date.now,
    memory: createMemory(options.memoryBytes),
    ...createHeapPorts(bodyCeiling),
    limits: {
      ...LIMITS,
      ...calls,
      tlsConnections: tlsConnectionsThatFit(),
      bodyBytes: bodyCeiling,
      ...options.limits,
    },
    charsets: optionalPort("moddable/charsets"),
    sha256: options.sha256 ?? optionalPort("moddable/sha256"),
    verifyEs256: optionalPort("moddable/es256"),
    inflate: options.inflate ?? optionalPort("moddable/inflate"),
  };
}
