import { connect as connectTcp, isIP, type Socket as NetSocket } from "node:net";
import { checkServerIdentity, connect as connectTls, type SecureContext, TLSSocket } from "node:tls";
import { Failure } from "../../modules/capability/failure";
import type { Socket, SocketOptions } from "../../modules/ports";

const READ_BYTES = 256 * 1024;
const WRITE_BYTES = 64 * 1024;

const NOTHING = new Uint8Array(0);
const CAUSES: Record<string, string> = {
  CERT_HAS_EXPIRED: "the certificate has expired",
  CERT_NOT_YET_VALID: "the certificate is not valid yet",
  ERR_TLS_CERT_ALTNAME_INVALID: "the certificate is for another name",
  DEPTH_ZERO_SELF_SIGNED_CERT: "the certificate is self-signed, so its root is unknown",
  SELF_SIGNED_CERT_IN_CHAIN: "the certificate's root is unknown",
  UNABLE_TO_GET_ISSUER_CERT_LOCALLY: "the certificate's root is unknown",
  UNABLE_TO_VERIFY_LEAF_SIGNATURE: "the certificate's root is unknown",
  ERR_SSL_WRONG_VERSION_NUMBER: "the server does not speak TLS on this port",
};

function tlsFailure(host: string, error: NodeJS.ErrnoException & { reason?: string }): Failure {
  const cause = CAUSES[error.code ?? ""] ?? error.reason ?? error.message;
  const hint = "Use another source. Only the device's owner can trust another root.";
  return new Failure("TlsFailed", `TLS with ${host} failed: ${cause}.`, hint, error.code === "ECONNRESET");
}

/** A Node socket in the pull shape of the port. `trust` replaces Node's roots. */
export function connectSocket(options: SocketOptions, trust?: SecureContext): Socket {
  const { address, port, tlsHost } = options;
  let ready: Uint8Array = NOTHING;
  let closed = false;
  let reachedServer = false;
  let trusted = false;
  let unsent = 0;

  // One buffer for every read keeps a long transfer from making garbage.
  const onread = {
    buffer: Buffer.allocUnsafeSlow(READ_BYTES),
    callback(count: number, buffer: Uint8Array): boolean {
      ready = buffer.subarray(0, count);
      if (!closed) options.onReadable(count);
      return true;
    },
  };
  const tcp = { host: address, port, onread };
  const socket: NetSocket = tlsHost
    ? connectTls({
        ...tcp,
        secureContext: trust,
        servername: isIP(tlsHost) ? undefined : tlsHost,
        checkServerIdentity: (_, certificate) => checkServerIdentity(tlsHost, certificate),
        // Stated, so that NODE_TLS_REJECT_UNAUTHORIZED cannot turn it off.
        rejectUnauthorized: true,
      })
    : connectTcp(tcp);

  function close(): void {
    closed = true;
    socket.destroy();
  }

  function end(error?: unknown): void {
    if (closed) return;
    close();
    options.onError(error);
  }

  socket.setNoDelay(true);
  socket.on("connect", () => (reachedServer = true));
  socket.on(socket instanceof TLSSocket ? "secureConnect" : "connect", () => {
    trusted = true;
    if (!closed) options.onWritable(WRITE_BYTES);
  });
  socket.on("end", () => trusted && end());
  socket.on("close", () => end());
  socket.on("error", (error: NodeJS.ErrnoException) => {
    end(tlsHost && reachedServer && !trusted ? tlsFailure(tlsHost, error) : new Error(error.code ?? error.message));
  });

  return {
    read(into) {
      into.set(ready.subarray(0, into.length));
      ready = ready.subarray(into.length);
    },
    write(bytes) {
      unsent++;
      socket.write(Buffer.from(bytes), (error) => {
        if (--unsent === 0 && !error && !closed) options.onWritable(WRITE_BYTES);
      });
    },
    close,
  };
}
