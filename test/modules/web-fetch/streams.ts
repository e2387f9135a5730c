// Documents of any size, made as they are read. It imports nothing, so that an app on a chip's heap can use it too.

const ITEM = '{"id":12345,"name":"Zoë \\"Z\\"","at":{"lat":-84.99,"tags":["a","b"]},"ok":true},\n';
const PARAGRAPH =
  '<div class="c"><p>Some words, with <a href="/a">a link</a> &amp; enough length to count as prose in a café.</p></div>\n';
const EVERYTHING = 2147483647;

/** `[input, start, repeated, end]`. An offset past the end makes a reader go through all of it with nothing to keep. */
export const STREAMS = Object.freeze({
  "jq past an array": () => [{ jq: ".last" }, '{"items":[', ITEM, '0],"last":1}'],
  "jq over every element": () => [{ jq: "[.[].at] | length" }, "[", ITEM, "{}]"],
  "jq in a string": () => [{ jq: ".[-1:]" }, '"', "é and words ", '"'],
  "jq in a key": () => [{ jq: ".a" }, '{"', "key ", '":0,"a":1}'],
  "jq in a number": () => [{ jq: ".[1]" }, "[", "1234567890", ",1]"],
  outline: () => [{ mode: "outline" }, "[", ITEM, "0]"],
  feed: () => [{ mode: "feed" }, '{"items":[{"content_text":"', "words ", '"}]}'],
  article: () => [{ mode: "article", offset: EVERYTHING }, "<html><body>", PARAGRAPH, "</body></html>"],
  raw: () => [{ mode: "raw", offset: EVERYTHING }, "", PARAGRAPH, "."],
});

/**
 * A `connect` port whose server sends about `size` bytes of a stream. `later(action)` runs the action soon;
 * `beforeEnd()` is called when all but the stream's end has been read.
 */
export function streamingConnect([, start, repeated, end], size, later, beforeEnd) {
  const encode = (text) => new TextEncoder().encode(text);
  const block = encode(repeated.repeat(Math.floor(1400 / repeated.length)));
  return (options) => {
    let left = Math.floor(size / block.length);
    let unread = new Uint8Array(0);
    let hasSentEnd = false;
    let closed = false;
    const send = (bytes) => closed || options.onReadable((unread = bytes).length);
    // As a socket does, it tells of nothing more while bytes are unread.
    function pump() {
      for (let burst = 0; burst < 64 && left > 0 && !unread.length; burst++, left--) send(block);
      if (closed) return;
      if (left > 0 || unread.length) return later(pump);
      if (hasSentEnd) return options.onError();
      hasSentEnd = true;
      beforeEnd();
      send(encode(end));
      later(pump);
    }
    later(() => options.onWritable(1460));
    return {
      read(into) {
        into.set(unread.subarray(0, into.length));
        unread = unread.subarray(into.length);
      },
      write() {
        later(() => {
          send(encode(`HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n${start}`));
          pump();
        });
      },
      close: () => void (closed = true),
    };
  };
}
