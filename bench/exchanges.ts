// The owner's list and the server's replies. No imports: the work counter runs them on XS too.

export const HOST = "api.example.test";
export const ALLOWLIST = `api.github.com,*.wikipedia.org,192.168.1.0/24,${HOST}`;
/** A public address, so that all of the address rules run. Only sockets in memory are given it. */
export const PUBLIC_ADDRESS = "1.2.3.4";

const HEAD_BYTES = 1024;
const USUAL_HEADERS = [
  "Date: Tue, 04 Mar 2025 10:15:00 GMT",
  "Server: nginx",
  "Connection: keep-alive",
  "Cache-Control: public, max-age=60, s-maxage=60",
  "Vary: Accept, Accept-Encoding, Accept-Language, Origin",
  'ETag: W/"6f1c0de5a9b84d27c3e01f5b7a9d2c48e6b0f3a1"',
  "Last-Modified: Mon, 03 Mar 2025 22:41:07 GMT",
  "Access-Control-Allow-Origin: *",
  "Access-Control-Expose-Headers: ETag, Link, Location, Retry-After, X-RateLimit-Limit, X-RateLimit-Remaining",
  "Strict-Transport-Security: max-age=31536000; includeSubDomains; preload",
  "X-Frame-Options: deny",
  "X-Content-Type-Options: nosniff",
  "Referrer-Policy: strict-origin-when-cross-origin",
  "Content-Security-Policy: default-src 'none'; frame-ancestors 'none'",
  "X-RateLimit-Limit: 60",
  "X-RateLimit-Remaining: 59",
  "X-RateLimit-Reset: 1741086900",
  "Accept-Ranges: bytes",
];

/** The head of an API's reply: 21 headers in exactly 1 KB. */
export function replyHead(type: string, bodyBytes: number): string {
  const lines = ["HTTP/1.1 200 OK", `Content-Type: ${type}`, `Content-Length: ${bodyBytes}`, ...USUAL_HEADERS];
  return `${`${lines.join("\r\n")}\r\nSet-Cookie: session=`.padEnd(HEAD_BYTES - 4, "0123456789abcdef")}\r\n\r\n`;
}

/** JSON of exactly that size. */
export function jsonBody(bytes: number): string {
  return `${'{"text":"'.padEnd(bytes - 2, "some words ")}"}`;
}
