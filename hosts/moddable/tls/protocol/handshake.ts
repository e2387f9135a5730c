import { bigEndian, concat, equal } from "../bytes";
import { decodePoint, encodePoint, randomScalar } from "../curves";
import { incompatible, untrusted } from "../faults";
import type { Primitives } from "../primitives";
import { later, type Work } from "../work";
import { type Trust, validateChain } from "../x509/chain";
import { verify } from "../x509/signatures";
import {
  CERTIFICATE,
  CERTIFICATE_REQUEST,
  CLIENT_KEY_EXCHANGE,
  clientHello,
  FINISHED,
  message,
  RANDOM_BYTES,
  readCertificates,
  readKeyExchange,
  readServerHello,
  SERVER_HELLO,
  SERVER_HELLO_DONE,
  SERVER_KEY_EXCHANGE,
  vector,
} from "./messages";
import { CHANGE_CIPHER, HANDSHAKE, type RecordCipher } from "./records";
import { Secrets } from "./secrets";

/** The record layer, as the handshake sees it. */
export interface Channel {
  send(type: number, content: Uint8Array): void;
  encryptWith(cipher: RecordCipher): void;
  decryptWith(cipher: RecordCipher): void;
}

/**
 * Yields the type of record it needs next, and is resumed with that message; nothing else may arrive meanwhile.
 * Or yields work, and is resumed with its result.
 */
export type Handshake = Generator<typeof HANDSHAKE | typeof CHANGE_CIPHER | Work, void, Uint8Array>;

export function outOfOrder(): Error {
  return incompatible("The server sent a TLS message out of order.");
}

/** The one path through TLS 1.2 that the device takes. It returns only if the server has proved who it is. */
export function* handshake(primitives: Primitives, channel: Channel, trust: Trust): Handshake {
  const random = primitives.random(RANDOM_BYTES);
  const greeting = clientHello(random, trust.host);
  channel.send(HANDSHAKE, greeting);
  const answer = yield HANDSHAKE;
  if (answer[0] !== SERVER_HELLO) throw outOfOrder();
  const hello = readServerHello(answer);

  const transcript = primitives.hash(hello.suite.hash);
  transcript.update(greeting);
  transcript.update(answer);
  const accept = (type: number, received: Uint8Array): Uint8Array => {
    if (received[0] !== type) throw outOfOrder();
    transcript.update(received);
    return received;
  };
  const send = (sent: Uint8Array): void => {
    transcript.update(sent);
    channel.send(HANDSHAKE, sent);
  };

  const certificates = readCertificates(accept(CERTIFICATE, yield HANDSHAKE));
  const { curve, point, parameters, scheme, signature } = readKeyExchange(accept(SERVER_KEY_EXCHANGE, yield HANDSHAKE));
  let last = yield HANDSHAKE;
  const wantsCertificate = last[0] === CERTIFICATE_REQUEST;
  if (wantsCertificate) {
    transcript.update(last);
    last = yield HANDSHAKE;
  }
  if (!equal(accept(SERVER_HELLO_DONE, last), message(SERVER_HELLO_DONE))) throw outOfOrder();

  const key = yield* validateChain(primitives, certificates, trust);
  const signed = concat(random, hello.random, parameters);
  if (key.kind !== hello.suite.signer || !(yield* later(() => verify(primitives, key, scheme, signed, signature))))
    throw untrusted("The server did not prove that it holds the key of its certificate.");
  const theirs = decodePoint(primitives, curve, point);
  if (!theirs) throw incompatible("The server's key share is not a point on its curve.");

  // Both points have the curve's prime order and the scalar is below it, so neither product is at infinity.
  const scalar = randomScalar(primitives, curve);
  const ours = yield* later(() => primitives.multiply(curve, scalar, curve.base)!);
  const shared = yield* later(() => bigEndian(primitives.multiply(curve, scalar, theirs)!.x, curve.size));

  if (wantsCertificate) send(message(CERTIFICATE, vector(3)));
  send(message(CLIENT_KEY_EXCHANGE, vector(1, encodePoint(curve, ours))));
  const secrets = hello.extendedMasterSecret
    ? new Secrets(primitives, hello.suite, shared, "extended master secret", transcript.digest())
    : new Secrets(primitives, hello.suite, shared, "master secret", concat(random, hello.random));
  const ciphers = secrets.ciphers(random, hello.random);
  channel.send(CHANGE_CIPHER, Uint8Array.of(1));
  channel.encryptWith(ciphers.client);
  send(message(FINISHED, secrets.proof("client", transcript.digest())));

  if (!equal(yield CHANGE_CIPHER, [1])) throw outOfOrder();
  channel.decryptWith(ciphers.server);
  if (!equal(yield HANDSHAKE, message(FINISHED, secrets.proof("server", transcript.digest()))))
    throw untrusted("The server's account of the TLS handshake differs from the device's.");
}

// The linker leaves a generator's prototype in RAM unless it is frozen.
Object.freeze(handshake.prototype);
