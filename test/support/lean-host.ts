// A fake host that keeps out of the script heap what a chip does: the budget, NVS, files and what goes over the network.
import { bytesOf, textOf } from "./bytes";
import { FakeFiles } from "./fake-files";
import { fakeHost, PUBLIC_ADDRESS } from "./fake-host";

const WINDOW_BYTES = 1460;
const FILE_BYTES = 65536;
const TARGET_BYTES = 32;

const outside = (length) => new Uint8Array(new SharedArrayBuffer(length));

class LeanFiles extends FakeFiles {
  create(path) {
    const node = { bytes: outside(FILE_BYTES), size: 0 };
    this.place(path, node);
    const write = (bytes) => void (node.bytes.set(bytes, node.size), (node.size += bytes.length));
    return this.handle({ write, flush() {} });
  }

  open(path) {
    const node = this.nodes.get(path);
    let at = 0;
    function read(into) {
      const piece = node.bytes.subarray(at, Math.min(node.size, at + into.length));
      into.set(piece);
      at += piece.length;
      return piece.length;
    }
    return this.handle({ read });
  }
}

/** As on a chip, each read makes a new string. */
class LeanSettings {
  values = new Map();

  get(namespace, key) {
    const bytes = this.values.get(key);
    return bytes && textOf(bytes);
  }

  set(namespace, key, value) {
    const bytes = bytesOf(value);
    this.values.set(key, outside(bytes.length)).get(key).set(bytes);
  }

  remove(namespace, key) {
    this.values.delete(key);
  }
}

/** Forgets what it is sent, and answers once no more comes. */
class LeanSocket {
  constructor(
    private clock,
    private options,
    private answer,
  ) {
    this.offer();
  }

  write(bytes) {
    this.reply ??= this.answer(String.fromCharCode(...bytes.subarray(0, TARGET_BYTES)));
    this.offer();
  }

  read(into) {
    into.set(this.unread.subarray(0, into.length));
    this.unread = this.unread.subarray(into.length);
  }

  close() {
    this.event?.close();
  }

  private offer() {
    this.close();
    this.event = this.clock.at(0, () => {
      this.event = this.reply && this.clock.at(1, () => this.deliver());
      this.options.onWritable(WINDOW_BYTES);
    });
  }

  private deliver() {
    this.unread = this.reply;
    this.reply = undefined;
    this.options.onReadable(this.unread.length);
  }
}

/** `answer` is given the start of a request, and gives the bytes of a whole reply. */
export function leanHost(answer, { limits, ports }) {
  const host = fakeHost({
    limits,
    memory: { allocate: outside },
    ports: {
      connect: (options) => new LeanSocket(host.clock, options, answer),
      resolve: async () => [PUBLIC_ADDRESS],
      files: new LeanFiles(),
      settings: new LeanSettings(),
      ...ports,
    },
  });
  return host;
}
