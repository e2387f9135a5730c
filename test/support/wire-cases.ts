// Responses as servers send them, with what `http_request` must make of each.
// The server leaves the connection open after `wire` unless the case `closes`.
const OK = "HTTP/1.1 200 OK\r\n";
const CHUNKED = `${OK}Transfer-Encoding: chunked\r\n\r\n`;
const FILLER = `X-Filler: ${"f".repeat(1012)}\r\n`;

const gives = (body, status = 200) => ({ status, body, truncated: false });
const fails = (error, status?) => ({ code: "RequestFailed", error, status });

export const WIRE_CASES = [
  { name: "a length", wire: `${OK}Content-Length: 5\r\n\r\nhello`, expect: gives("hello") },
  { name: "a zero length", wire: `${OK}Content-Length: 0\r\n\r\n`, expect: gives("") },
  {
    name: "the same length twice",
    wire: `${OK}Content-Length: 2\r\ncontent-length:2, 02\r\n\r\nhi`,
    expect: gives("hi"),
  },
  { name: "bytes past the length", wire: `${OK}Content-Length: 2\r\n\r\nhi there`, expect: gives("hi") },
  { name: "a body that ends with the connection", wire: `${OK}\r\nhello`, closes: true, expect: gives("hello") },
  { name: "HTTP/1.0", wire: "HTTP/1.0 200 OK\r\n\r\nold", closes: true, expect: gives("old") },
  { name: "chunks", wire: `${CHUNKED}2\r\nhe\r\n00A\r\nllo, world\r\n0\r\n\r\n`, expect: gives("hello, world") },
  { name: "chunk extensions", wire: `${CHUNKED}2;a="b"\r\nhi\r\n0 ;last\r\n\r\n`, expect: gives("hi") },
  { name: "trailers", wire: `${CHUNKED}2\r\nhi\r\n0\r\nX-Sum: 1\r\nContent-Length: 9\r\n\r\n`, expect: gives("hi") },
  { name: "a close after the last chunk", wire: `${CHUNKED}2\r\nhi\r\n0\r\n`, closes: true, expect: gives("hi") },
  {
    name: "chunks that outrank a length",
    wire: `${OK}Content-Length: 1\r\nTransfer-Encoding: Chunked\r\n\r\n2\r\nhi\r\n0\r\n\r\n`,
    expect: gives("hi"),
  },
  {
    name: "interim responses",
    wire: `HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 103 Early Hints\r\nContent-Length: 7\r\n\r\n${OK}Content-Length: 2\r\n\r\nhi`,
    expect: gives("hi"),
  },
  { name: "204", wire: "HTTP/1.1 204 No Content\r\nContent-Length: 9\r\n\r\n", expect: gives("", 204) },
  { name: "304", wire: "HTTP/1.1 304 Not Modified\r\nContent-Length: 9\r\n\r\n", expect: gives("", 304) },
  { name: "HEAD with a length", method: "HEAD", wire: `${OK}Content-Length: 9\r\n\r\n`, expect: gives("") },
  { name: "no reason phrase", wire: "HTTP/1.1 404\r\nContent-Length: 2\r\n\r\nno", expect: gives("no", 404) },
  { name: "bare line feeds", wire: "HTTP/1.1 200 OK\nTransfer-Encoding: chunked\n\n2\nhi\n0\n\n", expect: gives("hi") },
  { name: "a blank line first", wire: `\r\n${OK}Content-Length: 2\r\n\r\nhi`, expect: gives("hi") },
  {
    name: "a folded header",
    wire: `${OK}Content-Type: text/plain;\r\n\tcharset=utf-8\r\nContent-Length: 3\r\n\r\n日`,
    expect: { ...gives("日"), content_type: "text/plain; charset=utf-8" },
  },
  { name: "16 KB of headers", wire: `${OK}${FILLER.repeat(16)}Content-Length: 2\r\n\r\nhi`, expect: gives("hi") },
  {
    name: "one 16 KB header",
    wire: `${OK}X-Big: ${"b".repeat(16384)}\r\nContent-Length: 2\r\n\r\nhi`,
    expect: gives("hi"),
  },
  {
    name: "a redirect with no Location",
    wire: "HTTP/1.1 302 Found\r\nContent-Length: 2\r\n\r\nhm",
    expect: gives("hm", 302),
  },

  {
    name: "two lengths",
    wire: `${OK}Content-Length: 2\r\nContent-Length: 3\r\n\r\nhi!`,
    expect: fails(/two different/),
  },
  { name: "a negative length", wire: `${OK}Content-Length: -2\r\n\r\nhi`, expect: fails(/not a length/) },
  { name: "a length with a tail", wire: `${OK}Content-Length: 2x\r\n\r\nhi`, expect: fails(/not a length/) },
  { name: "a bad chunk size", wire: `${CHUNKED}2g\r\nhi\r\n0\r\n\r\n`, expect: fails(/bad chunk size/, 200) },
  { name: "a huge chunk size", wire: `${CHUNKED}ffffffffffffffffff\r\n`, expect: fails(/bad chunk size/, 200) },
  { name: "an overlong chunk", wire: `${CHUNKED}1\r\nhi\r\n0\r\n\r\n`, expect: fails(/longer than its size/, 200) },
  {
    name: "another transfer coding",
    wire: `${OK}Transfer-Encoding: gzip, chunked\r\n\r\n`,
    expect: fails(/Transfer-Enc/),
  },
  { name: "brotli", wire: `${OK}Content-Encoding: br\r\nContent-Length: 2\r\n\r\nhi`, expect: fails(/"br"/, 200) },
  { name: "an SSH banner", wire: "SSH-2.0-OpenSSH_9.2\r\n", expect: fails(/no HTTP/) },
  { name: "binary with no line feed", wire: "\x15\x03\x03\x01\x02", expect: fails(/no HTTP/) },
  { name: "a switch of protocol", wire: "HTTP/1.1 101 Switching Protocols\r\n\r\n", expect: fails(/another protocol/) },
  { name: "a head past the limit", wire: OK + FILLER.repeat(33), expect: fails(/over 32768 bytes/) },
  {
    name: "two Locations",
    wire: "HTTP/1.1 302 Found\r\nLocation: /a\r\nLocation: /b\r\n\r\n",
    expect: fails(/two different Locations/),
  },
  { name: "a close before any reply", wire: "", closes: true, expect: fails(/closed before a reply/) },
  { name: "a close inside the head", wire: `${OK}Content-Le`, closes: true, expect: fails(/closed before a reply/) },
  { name: "a short body", wire: `${OK}Content-Length: 5\r\n\r\nhe`, closes: true, expect: fails(/after 2 of 5/, 200) },
  { name: "no last chunk", wire: `${CHUNKED}2\r\nhi\r\n`, closes: true, expect: fails(/after 2 bytes/, 200) },
];
