// The two packets of SNTP (RFC 4330).
import { isClockSet } from "../base/clock";

export const NTP_PORT = 123;

const PACKET_BYTES = 48;
const VERSION_4_CLIENT = 0x23;
const MODE_SERVER = 4;
const UNSYNCHRONISED = 3;
const MAX_STRATUM = 15;
const ORIGINATE_AT = 24;
const TRANSMIT_AT = 40;
const TIMESTAMP_BYTES = 8;
const SECONDS_1900_TO_1970 = 2_208_988_800;

/** Its timestamp is random: the server echoes it, and someone who cannot see the request cannot. */
export function createRequest(): Uint8Array {
  const request = new Uint8Array(PACKET_BYTES);
  request[0] = VERSION_4_CLIENT;
  for (let i = 0; i < TIMESTAMP_BYTES; i++) request[TRANSMIT_AT + i] = Math.random() * 256;
  return request;
}

/** The seconds since 1970 in `reply`, unless it is not a usable answer to `request`. */
export function readReply(request: Uint8Array, reply: Uint8Array): number | undefined {
  if (reply.length < PACKET_BYTES || (reply[0] & 7) !== MODE_SERVER || reply[0] >> 6 === UNSYNCHRONISED) return;
  // Stratum 0 is a server's way to say "go away".
  if (reply[1] === 0 || reply[1] > MAX_STRATUM) return;
  for (let i = 0; i < TIMESTAMP_BYTES; i++) {
    if (reply[ORIGINATE_AT + i] !== request[TRANSMIT_AT + i]) return;
  }
  const timestamp = new DataView(reply.buffer, reply.byteOffset).getUint32(TRANSMIT_AT);
  // NTP's count starts again in 2036; modulo 2^32 the difference holds until 2106.
  const seconds = (timestamp - SECONDS_1900_TO_1970) >>> 0;
  return timestamp !== 0 && isClockSet(seconds * 1000) ? seconds : undefined;
}
