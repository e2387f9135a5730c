/** `unknown` leaves it to the bytes: servers label text as `application/octet-stream` all the time. */
export type MediaKind = "text" | "binary" | "unknown";

const TEXT = /^text\/|[/+-](json|xml|yaml|toml|javascript|ndjson|urlencoded)\s*(;|$)/i;
const BINARY = /^(image|audio|video|font)\/|^application\/(pdf|zip|gzip|wasm|cbor|x-protobuf)\s*(;|$)/i;
const CHARSET = /;\s*charset\s*=\s*["']?([\w.:-]{1,40})/i;

export function mediaKind(contentType = ""): MediaKind {
  if (TEXT.test(contentType)) return "text";
  if (BINARY.test(contentType)) return "binary";
  return "unknown";
}

export function charsetLabel(contentType = ""): string | undefined {
  return CHARSET.exec(contentType)?.[1].toLowerCase();
}
