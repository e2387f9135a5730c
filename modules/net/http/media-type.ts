/** `unknown` leaves it to the bytes: servers label text as `application/octet-stream` all the time. */
export type MediaKind = "text" | "binary" | "unknown";

const TEXT = /^text\/|[/+-](json|xml|yaml|toml|javascript|ndjson|urlencoded)\s*(;|$)/i;
const BINARY = /^(image|audio|video|font)\/|^application\/(pdf|zip|gzip|wasm|cbor|x-protobuf)\s*(;|$)/i;
const EVENT_STREAM = /^\s*text\/event-stream/i;
const ASCII_IS_ITSELF = /^(utf-?8|us-ascii|iso-8859-|windows-125)/;
const CHARSET = /;\s*charset\s*=\s*["']?([\w.:-]{1,40})/i;

export function mediaKind(contentType = ""): MediaKind {
  if (TEXT.test(contentType)) return "text";
  if (BINARY.test(contentType)) return "binary";
  return "unknown";
}

export function charsetLabel(contentType = ""): string | undefined {
  return CHARSET.exec(contentType)?.[1].toLowerCase();
}

export function isEventStream(contentType = ""): boolean {
  return EVENT_STREAM.test(contentType);
}

/** Whether a decoder might take ASCII bytes for parts of other characters, by the body's label, mark or zeros. */
export function mayBeMultiByte(contentType: string | undefined, opening: Uint8Array): boolean {
  return (
    !ASCII_IS_ITSELF.test(charsetLabel(contentType) ?? "utf-8") || opening[0] >= 0xfe || !opening[0] || !opening[1]
  );
}
