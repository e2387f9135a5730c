export function bytesOf(data) {
  return typeof data === "string" ? new TextEncoder().encode(data) : data;
}

export function textOf(bytes) {
  return new TextDecoder().decode(bytes);
}

/** Joins text and bytes. */
export function concat(...pieces) {
  return concatAll(pieces);
}

export function concatAll(pieces) {
  const parts = pieces.map(bytesOf);
  const whole = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0));
  parts.reduce((at, part) => (whole.set(part, at), at + part.length), 0);
  return whole;
}

/** Bytes that do not repeat within 64 KB, so that a lost or swapped block shows. */
export function patternBytes(length) {
  const bytes = new Uint8Array(length);
  for (let at = 0; at < length; at++) bytes[at] = at * 7 + (at >> 8);
  return bytes;
}

export function sameBytes(a, b) {
  return !!a && !!b && a.length === b.length && a.every((byte, at) => byte === b[at]);
}

/** A whole HTTP response with a Content-Length. */
export function reply(body = "", headers = {}, status = 200) {
  const lines = Object.entries({ "Content-Length": bytesOf(body).length, ...headers })
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => `${name}: ${value}\r\n`);
  return concat(`HTTP/1.1 ${status} Status\r\n${lines.join("")}\r\n`, body);
}

export function redirect(status, location, body = "") {
  return reply(body, { Location: location }, status);
}

export function chunk(data) {
  return concat(`${bytesOf(data).length.toString(16)}\r\n`, data, "\r\n");
}

export const CHUNKED_HEAD = "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n";

/** The first request in `bytes` with its `size`, or undefined while it is incomplete. */
export function parseRequest(bytes) {
  let end = bytes.indexOf(13);
  while (end >= 0 && !(bytes[end + 2] === 13 && bytes[end + 3] === 10)) end = bytes.indexOf(13, end + 1);
  if (end < 0) return undefined;
  const head = textOf(bytes.subarray(0, end));
  const [line, ...fields] = head.split("\r\n");
  const headers = {};
  for (const field of fields) {
    const colon = field.indexOf(":");
    const name = field.slice(0, colon).toLowerCase();
    headers[name] = (name in headers ? `${headers[name]}, ` : "") + field.slice(colon + 2);
  }
  const [method, target] = line.split(" ");
  if (headers["transfer-encoding"] === "chunked") {
    const read = readChunks(bytes, end + 4);
    return read && { method, target, headers, head, ...read };
  }
  const size = end + 4 + Number(headers["content-length"] ?? 0);
  if (bytes.length < size) return undefined;
  return { method, target, headers, head, body: bytes.slice(end + 4, size), size };
}

function readChunks(bytes, at) {
  for (const chunks = []; ;) {
    const start = bytes.indexOf(10, at) + 1;
    const length = start && parseInt(textOf(bytes.subarray(at, start)), 16);
    at = start + length + 2;
    if (!start || !(at <= bytes.length)) return undefined;
    if (!length) return { body: concatAll(chunks), chunks: chunks.length, size: at };
    chunks.push(bytes.subarray(start, start + length));
  }
}

/** Sends a reply's head to a fake host's `peer` at once, and then 1,000 bytes of its body every `everyMs`. */
export function trickle(peer, wire, everyMs) {
  const start = wire.findIndex((byte, at) => byte === 10 && wire[at - 2] === 10) + 1;
  peer.send(wire.subarray(0, start));
  for (let at = start, ms = everyMs; at < wire.length; at += 1000, ms += everyMs) {
    peer.after(ms, () => peer.send(wire.subarray(at, at + 1000)));
  }
}
