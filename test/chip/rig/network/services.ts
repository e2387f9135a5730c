// The answers of a name server and a time server.
import { addressBytes } from "./packets";

const DNS_HEADER_BYTES = 12;
const TYPE_A = 1;
const FOUND = 0x8180;
const NO_SUCH_NAME = 0x8183;
/** The name in the question, type A, class IN, for a minute, four bytes. */
const ANSWER_HEAD = [0xc0, DNS_HEADER_BYTES, 0, TYPE_A, 0, 1, 0, 0, 0, 60, 0, 4];
const SECONDS_1900_TO_1970 = 2_208_988_800;

/** `lookUp` gives a name's address, or nothing if there is no such name. */
export function answerDns(query: Buffer, lookUp: (name: string) => string | undefined) {
  const labels: string[] = [];
  let at = DNS_HEADER_BYTES;
  for (; query[at] > 0; at += query[at] + 1) labels.push(query.toString("latin1", at + 1, at + 1 + query[at]));
  const address = lookUp(labels.join("."));

  const reply = Buffer.from(query.subarray(0, at + 5));
  reply.writeUInt16BE(address ? FOUND : NO_SUCH_NAME, 2);
  if (!address || query.readUInt16BE(at + 1) !== TYPE_A) return reply;
  reply.writeUInt16BE(1, 6);
  return Buffer.from([...reply, ...ANSWER_HEAD, ...addressBytes(address)]);
}

export function answerSntp(request: Buffer, timeMs: number) {
  const [version4Server, stratum] = [0x24, 2];
  const [originateAt, transmitAt] = [24, 40];
  const reply = Buffer.alloc(request.length);
  reply.set([version4Server, stratum]);
  request.copy(reply, originateAt, transmitAt);
  reply.writeUInt32BE((Math.floor(timeMs / 1000) + SECONDS_1900_TO_1970) >>> 0, transmitAt);
  return reply;
}
