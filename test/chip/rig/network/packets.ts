// IPv4, UDP and TCP headers.

export const PROTOCOL = { tcp: 6, udp: 17 };
export const FLAG = { fin: 0x01, syn: 0x02, reset: 0x04, push: 0x08, ack: 0x10 };

const IP_HEADER_BYTES = 20;
const UDP_HEADER_BYTES = 8;
const TCP_HEADER_BYTES = 20;
const CHECKSUM_AT = { [PROTOCOL.tcp]: 16, [PROTOCOL.udp]: 6 };
const MSS_OPTION = [2, 4];

export interface Endpoint {
  readonly address: string;
  readonly port: number;
}

export interface Segment {
  readonly sequence: number;
  readonly acknowledged: number;
  readonly flags: number;
  readonly window: number;
  readonly data: Uint8Array;
  /** Written only; a SYN has it. */
  readonly maxSegmentBytes?: number;
}

export const addressBytes = (address: string) => Buffer.from(address.split(".").map(Number));

export function readPacket(packet: Buffer) {
  const payload = packet.subarray((packet[0] & 0x0f) * 4, packet.readUInt16BE(2));
  return {
    protocol: packet[9],
    from: { address: packet.subarray(12, 16).join("."), port: payload.readUInt16BE(0) },
    to: { address: packet.subarray(16, 20).join("."), port: payload.readUInt16BE(2) },
    payload,
  };
}

export const readDatagram = (payload: Buffer) => payload.subarray(UDP_HEADER_BYTES);

export function readSegment(payload: Buffer): Segment {
  return {
    sequence: payload.readUInt32BE(4),
    acknowledged: payload.readUInt32BE(8),
    flags: payload[13],
    window: payload.readUInt16BE(14),
    data: payload.subarray((payload[12] >> 4) * 4),
  };
}

export function datagramPacket(from: Endpoint, to: Endpoint, data: Uint8Array) {
  const payload = Buffer.concat([Buffer.alloc(UDP_HEADER_BYTES), data]);
  payload.writeUInt16BE(payload.length, 4);
  return packet(PROTOCOL.udp, from, to, payload);
}

export function segmentPacket(from: Endpoint, to: Endpoint, segment: Segment) {
  const { maxSegmentBytes: size } = segment;
  const options = Buffer.from(size ? [...MSS_OPTION, size >> 8, size & 0xff] : []);
  const payload = Buffer.concat([Buffer.alloc(TCP_HEADER_BYTES), options, segment.data]);
  payload.writeUInt32BE(segment.sequence >>> 0, 4);
  payload.writeUInt32BE(segment.acknowledged >>> 0, 8);
  payload[12] = ((TCP_HEADER_BYTES + options.length) / 4) << 4;
  payload[13] = segment.flags;
  payload.writeUInt16BE(segment.window, 14);
  return packet(PROTOCOL.tcp, from, to, payload);
}

function packet(protocol: number, from: Endpoint, to: Endpoint, payload: Buffer) {
  const addresses = Buffer.concat([addressBytes(from.address), addressBytes(to.address)]);
  payload.writeUInt16BE(from.port, 0);
  payload.writeUInt16BE(to.port, 2);
  const pseudoHeader = Buffer.from([...addresses, 0, protocol, payload.length >> 8, payload.length & 0xff]);
  payload.writeUInt16BE(checksum(Buffer.concat([pseudoHeader, payload])), CHECKSUM_AT[protocol]);

  const [version4, timeToLive] = [0x45, 64];
  const header = Buffer.from([version4, 0, 0, 0, 0, 0, 0, 0, timeToLive, protocol, 0, 0, ...addresses]);
  header.writeUInt16BE(IP_HEADER_BYTES + payload.length, 2);
  header.writeUInt16BE(checksum(header), 10);
  return Buffer.concat([header, payload]);
}

function checksum(bytes: Buffer) {
  let sum = 0;
  for (let at = 0; at < bytes.length; at += 2) sum += (bytes[at] << 8) | (bytes[at + 1] ?? 0);
  while (sum > 0xffff) sum = (sum & 0xffff) + (sum >>> 16);
  return ~sum & 0xffff;
}
