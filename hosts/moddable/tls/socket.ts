import type { Socket, SocketOptions } from "porthole/ports";
import { type ConnectionEnvironment, TlsConnection } from "./connection";
import { primitives } from "./native/primitives";
import { rootResources } from "./native/resources";
import type { RootSource } from "./x509/roots";

export interface TlsEnvironment extends ConnectionEnvironment {
  /** More roots to trust, as PEM text. Asked once in each handshake. */
  ownerRoots(): string | undefined;
}

/** The most bytes of the XS chunk heap that one connection needs, in its handshake or after it. */
export const TLS_HEAP_BYTES = 24 * 1024;
export const TLS_HANDSHAKE_BYTES = 40 * 1024;
export const TLS_OPEN_BYTES = 24 * 1024;

/** Connects to `options.address`, and reports the socket writable once the server has proved to be `options.tlsHost`. */
export function connectTls(options: SocketOptions, environment: TlsEnvironment): Socket {
  return new TlsConnection(options, environment, primitives, rootSources(environment));
}

function* rootSources(environment: TlsEnvironment): Generator<RootSource> {
  yield { name: "the owner's CA setting", read: () => environment.ownerRoots() };
  yield* rootResources();
}

// The linker leaves a generator's prototype in RAM unless it is frozen.
Object.freeze(rootSources.prototype);
