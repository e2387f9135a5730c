import { connect as connectTcp, isIP, type Socket as NetSocket } from "node:net";
import { Duplex } from "node:stream";
import { connect as connectTls, type TLSSocket } from "node:tls";
import type { Ports, Socket, SocketOptions } from "../../../modules/base/ports";
import { cutShort, type Fault, tlsFailure } from "../../../modules/net/tls/faults";
import { Sessions } from "../../../modules/net/tls/sessions";
import type { TrustSource } from "../../../modules/net/tls/trust";
import { networkError, StreamSocket } from "../socket";
import { type Context, createContext } from "./context";
import { judge, protocolFault } from "./verdict";

const MAX_SESSIONS = 32;

/** `Ports.connect` for TLS. `trustFor` is asked for each connection, so that a change needs no restart. */
export function createSecureConnector(trustFor: TrustSource): Ports["connect"] {
  const sessions = new Sessions<Buffer>(MAX_SESSIONS);
  const contexts: { pinned?: Context; rooted?: Context } = {};
  return (options) => {
    const host = (options.tlsHost as string).replace(/\.$/, "");
    const { pin, stored = "", given = "" } = trustFor(host, options.trust);
    const kind = pin ? "pinned" : "rooted";
    const context = (contexts[kind] = createContext([stored, given], contexts[kind]));
    return connect(options, { host, pin, context, sessions });
  };
}

/** Node takes TCP's end for close_notify if it sees it, so TLS runs over a stream that never ends. */
function endlessWire(tcp: NetSocket): Duplex {
  const wire = new Duplex({
    read: () => void tcp.resume(),
    write: (bytes, _, done) => void tcp.write(bytes, () => done()),
  });
  tcp.on("data", (bytes) => wire.push(bytes) || tcp.pause());
  return wire;
}

function connect(
  options: SocketOptions,
  { host, pin, context, sessions }: { host: string; pin?: string; context: Context; sessions: Sessions<Buffer> },
): Socket {
  const session = sessions.take(`${host} ${options.port} ${pin ?? context.id}`, Date.now());
  const tcp = connectTcp({ host: options.address, port: options.port, noDelay: true });
  const wire = endlessWire(tcp);
  const socket = new StreamSocket(options, () => (tls?.destroy(), tcp.destroy()));
  const fail = (fault: Fault): void => socket.end(tlsFailure(fault, host, Date.now()));
  let tls: TLSSocket | undefined;
  let tcpError: Error | undefined;
  /** TLS 1.2 gives its ticket before the verdict. */
  let earlyTicket: Buffer | undefined;
  let isTrusted = false;

  /** Runs when TLS may have used up what TCP brought. Had close_notify been in it, the socket has ended already. */
  function endIfDrained(): void {
    if (!tcp.closed) return;
    setImmediate(() => {
      if (!tls) socket.end(tcpError);
      else if (!isTrusted) fail({ cause: "hungUp" });
      else if (!tls.isPaused() && wire.readableLength + tls.readableLength === 0) socket.end(tcpError ?? cutShort());
    });
  }

  function onHandshake(stream: TLSSocket): void {
    const wasResumed = stream.isSessionReused();
    const fault = wasResumed ? undefined : judge(stream, host, pin, context);
    if (fault) return fail(fault);
    isTrusted = true;
    sessions.keep(session, wasResumed, earlyTicket);
    stream
      .on("session", (ticket) => sessions.keep(session, wasResumed, ticket))
      .on("data", (bytes) => (socket.offer(bytes), endIfDrained()))
      .on("resume", endIfDrained)
      .on("end", () => socket.end());
    socket.open(stream);
  }

  tcp.on("error", (error) => (tcpError = networkError(error))).on("close", endIfDrained);
  tcp.on("connect", () => {
    const stream = (tls = connectTls({
      socket: wire,
      secureContext: context.secure,
      servername: isIP(host) ? undefined : host,
      session: session.ticket,
      // `judge` refuses instead, before anything is sent: a pin needs no chain, and a refusal shows the certificate.
      rejectUnauthorized: false,
      checkServerIdentity: () => undefined,
    }));
    stream.disableRenegotiation();
    stream.once("session", (ticket) => (earlyTicket = ticket));
    stream
      .once("secureConnect", () => onHandshake(stream))
      .on("error", (error) => fail(protocolFault(error, isTrusted)));
  });
  return socket;
}
