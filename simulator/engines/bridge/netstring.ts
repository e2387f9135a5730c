import type { Readable } from "node:stream";

export function netstring(...parts: Uint8Array[]): Buffer {
  const content = Buffer.concat(parts);
  return Buffer.concat([Buffer.from(`${content.length}:`), content, Buffer.from(",")]);
}

export function readNetstrings(stream: Readable, onContent: (content: Buffer) => void): void {
  let unread: Buffer = Buffer.alloc(0);
  stream.on("data", (bytes: Buffer) => {
    unread = Buffer.concat([unread, bytes]);
    for (let start; (start = unread.indexOf(":") + 1) > 0;) {
      const end = start + Number(unread.toString("latin1", 0, start - 1));
      if (unread.length <= end) return;
      const content = unread.subarray(start, end);
      unread = unread.subarray(end + 1);
      onContent(content);
    }
  });
}
