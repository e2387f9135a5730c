import { Failure } from "porthole/base/failure";
import type { Ports } from "porthole/base/ports";
import { Sessions } from "porthole/net/tls/sessions";
import type { TrustSource } from "porthole/net/tls/trust";
import { connectTcp } from "./tcp";
import { startTimer } from "./time";
import { TlsConnection, type TlsEnvironment } from "./tls/connection";
import { NativeEngine } from "./tls/engine";

/** Each takes up to 768 bytes of the XS heap. */
const MAX_SESSIONS = 3;

function createEngine(): NativeEngine {
  if (NativeEngine.isInstalled) return new NativeEngine();
  throw new Failure(
    "TlsFailed",
    "This simulator has no https, because Mbed TLS was not installed when the app was built.",
    "Tell the device's owner to run `sudo apt install libmbedtls-dev` or `brew install mbedtls`, and build again.",
  );
}

/** `Ports.connect` for TLS. `trustFor` is asked for each connection, so that a change needs no restart. */
export function createSecureConnector(trustFor: TrustSource, now = Date.now): Ports["connect"] {
  const sessions: TlsEnvironment["sessions"] = new Sessions(MAX_SESSIONS);
  const environment = { connect: connectTcp, createEngine, now, startTimer, sessions };
  return (options) => new TlsConnection(options, trustFor(options.tlsHost as string, options.trust), environment);
}
