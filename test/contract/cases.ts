// What modules/base/ports.ts promises, as checks that run on any engine against any host.
import * as assert from "uvu/assert";
import type { Ports } from "../../modules/base/ports";

export const FIXED_NAME = "fixed.test";
export const LOOPBACK = "127.0.0.1";

/**
 * Ports at `LOOPBACK`: `echo` sends back what it gets, `burst` sends `pattern(BURST_BYTES)` and closes,
 * and `drip` does so in `DRIPS`, `DRIP_MS` apart.
 */
export interface Peers {
  echo: number;
  burst: number;
  drip: number;
  nobody: number;
}

export const BURST_BYTES = 20_000;
export const pattern = (length: number) => new Uint8Array(length).map((_, index) => index % 251);
export const DRIPS = [0, 1, 2, 3].map((at) => pattern(BURST_BYTES).subarray(at * 5000, (at + 1) * 5000));
export const DRIP_MS = 10;

const sleep = (ports: Ports, ms: number) => new Promise<void>((resolve) => ports.startTimer(ms, resolve));
const same = (actual, expected) => assert.ok(Array.from(actual).join() === Array.from(expected).join(), "bytes differ");

/** Sends `outgoing` as room is offered, and reads in small pieces until the end or until `enough` bytes have come. */
function converse(ports: Ports, port: number, outgoing = new Uint8Array(0), enough = Infinity) {
  const events: string[] = [];
  const received: number[] = [];
  return new Promise<{ events; received; error?; socket }>((resolve) => {
    function finish(error?) {
      socket.close();
      events.push("closed");
      resolve({ events, received, error, socket });
    }
    const socket = ports.connect({
      address: LOOPBACK,
      port,
      onWritable(count) {
        events.push("writable");
        const piece = outgoing.slice(0, Math.min(count, 4000));
        outgoing = outgoing.subarray(piece.length);
        if (piece.length > 0) socket.write(piece);
        // The port has made its own copy.
        piece.fill(0);
      },
      onReadable(count) {
        events.push("readable");
        for (let piece; count > 0; count -= piece.length) {
          // A view that starts inside its buffer.
          socket.read((piece = new Uint8Array(Math.min(count, 700) + 3).subarray(3)));
          for (const byte of piece) received.push(byte);
        }
        if (received.length >= enough) finish();
      },
      onError(error) {
        events.push("ended");
        finish(error);
      },
    });
    events.push("returned");
  });
}

/** Reads a small piece at a time, never inside a callback, and more slowly than `drip` sends. Gives what it had at the end. */
function readSlowly(ports: Ports, port: number) {
  const received: number[] = [];
  let unread = 0;
  let turn;
  return new Promise<{ received; unread; error? }>((resolve) => {
    function read() {
      const piece = new Uint8Array(Math.min(unread, 1100));
      unread -= piece.length;
      turn = unread > 0 ? ports.startTimer(DRIP_MS, read) : undefined;
      socket.read(piece);
      for (const byte of piece) received.push(byte);
    }
    const socket = ports.connect({
      address: LOOPBACK,
      port,
      onWritable() {},
      onReadable(count) {
        unread = count;
        turn ??= ports.startTimer(DRIP_MS, read);
      },
      onError(error) {
        turn?.close();
        socket.close();
        resolve({ received, unread, error });
      },
    });
  });
}

function save({ files }: Ports, path: string, ...pieces: Uint8Array[]) {
  const file = files.create(path);
  for (const piece of pieces) file.write(piece);
  file.flush();
  file.close();
  file.close();
}

function load({ files }: Ports, path: string) {
  const file = files.open(path);
  const bytes = [];
  const piece = new Uint8Array(303).subarray(3);
  for (let count; (count = file.read(piece)) > 0;) for (let at = 0; at < count; at++) bytes.push(piece[at]);
  file.close();
  file.close();
  return bytes;
}

export const CASES: Record<string, (ports: Ports, peers: Peers) => unknown> = {
  async "a socket is writable before it is readable, and neither before connect returns"(ports, { burst }) {
    assert.equal((await converse(ports, burst)).events.slice(0, 2), ["returned", "writable"]);
  },
  async "bytes are copied as they are written, and come back whole and in order"(ports, { echo }) {
    same((await converse(ports, echo, pattern(10_000), 10_000)).received, pattern(10_000));
  },
  async "all that a peer sent before it closed is read before the end is reported"(ports, { burst }) {
    const { received, events, error } = await converse(ports, burst);
    same(received, pattern(BURST_BYTES));
    assert.equal(events.slice(-3), ["readable", "ended", "closed"]);
    assert.is(error, undefined);
  },
  async "a slow reader gets every byte, and hears of the end only when it has read them"(ports, { burst, drip }) {
    for (const port of [drip, burst]) {
      const { received, unread, error } = await readSlowly(ports, port);
      assert.equal([received.length, unread, error], [BURST_BYTES, 0, undefined]);
      same(received, pattern(BURST_BYTES));
    }
  },
  async "a refused connection ends without ever being writable"(ports, { nobody }) {
    assert.equal((await converse(ports, nobody)).events, ["returned", "ended", "closed"]);
  },
  async "no callback follows a close from inside one, and a close may be repeated"(ports, { burst }) {
    const { events, socket } = await converse(ports, burst, undefined, 1);
    await sleep(ports, 150);
    socket.close();
    assert.equal(events.slice(events.indexOf("readable")), ["readable", "closed"]);
  },
  async "no callback follows a close while connecting"(ports, { burst }) {
    let calls = 0;
    const count = () => void calls++;
    ports.connect({ address: LOOPBACK, port: burst, onReadable: count, onWritable: count, onError: count }).close();
    await sleep(ports, 150);
    assert.is(calls, 0);
  },
  async "two sockets at once keep their bytes apart"(ports, { echo, burst }) {
    const ones = new Uint8Array(3000).fill(1);
    const [first, second] = await Promise.all([converse(ports, echo, ones, 3000), converse(ports, burst)]);
    same(first.received, ones);
    same(second.received, pattern(BURST_BYTES));
  },
  async "a name resolves to its addresses as text"(ports) {
    assert.equal(await ports.resolve(FIXED_NAME), [LOOPBACK]);
  },

  async "timers fire once, later, in order, and not after a close"(ports) {
    const fired = [];
    const start = (ms) => ports.startTimer(ms, () => fired.push(ms));
    const timers = [start(0), start(60), start(400)];
    timers[1].close();
    timers[1].close();
    assert.equal(fired, []);
    await sleep(ports, 500);
    timers[0].close();
    assert.equal(fired, [0, 400]);
  },
  async "ticks count the milliseconds that a timer waited"(ports) {
    const before = ports.ticks();
    await sleep(ports, 100);
    assert.ok(ports.ticks() - before >= 90);
  },
  "the clock is in milliseconds since 1970"(ports) {
    assert.ok(ports.now() > Date.UTC(2020, 0) && ports.now() < Date.UTC(2120, 0));
  },
  "the heap has room for a body"(ports) {
    assert.ok(ports.bodyCeiling() > 0);
  },
  "the limits are whole numbers above zero"({ limits: { ipv6, ...counts } }) {
    assert.type(ipv6, "boolean");
    for (const name of ["activeCalls", "tlsConnections", "readBytes", "inputBytes", "inputValues"]) {
      assert.ok(Number.isInteger(counts[name]) && counts[name] > 0, name);
    }
  },

  "a file reads back as it was written, and create empties it"(ports) {
    save(ports, "é b.bin", pattern(1000).subarray(0, 400), new Uint8Array(0), pattern(1000).subarray(400));
    assert.equal(ports.files.stat("é b.bin"), { size: 1000, isFolder: false });
    same(load(ports, "é b.bin"), pattern(1000));
    save(ports, "é b.bin");
    assert.equal(load(ports, "é b.bin"), []);
  },
  "what is not there has no status, cannot be opened, and may be removed"(ports) {
    save(ports, "plain", pattern(1));
    for (const path of ["absent", "absent/below", "plain/below"]) {
      assert.is(ports.files.stat(path), undefined, path);
      assert.throws(() => ports.files.open(path), path);
    }
    ports.files.remove("absent");
    assert.throws(() => ports.files.create("absent/below"));
  },
  "a rename replaces a file and moves a folder with what it holds"(ports) {
    const { files } = ports;
    files.makeFolder("from");
    save(ports, "from/old", pattern(9));
    save(ports, "new", pattern(2));
    files.rename("new", "from/old");
    files.rename("from", "to");
    assert.equal([files.stat("new"), files.stat("from"), files.stat("to").isFolder], [undefined, undefined, true]);
    same(load(ports, "to/old"), pattern(2));
  },
  "a folder lists its names, every time, and is removed only when empty"(ports) {
    const { files } = ports;
    files.makeFolder("box");
    files.makeFolder("box/inner");
    save(ports, "box/.file");
    for (let time = 0; time < 2; time++) {
      assert.equal([...files.list("box")].sort(), [".file", "inner"]);
      assert.ok([...files.list("")].includes("box"));
    }
    assert.throws(() => files.remove("box"));
    for (const path of ["box/inner", "box/.file", "box"]) files.remove(path);
    assert.is(files.stat("box"), undefined);
  },

  "a setting is absent, set, replaced and removed, within its namespace"({ settings }) {
    const seen = [settings.get("one", "key")];
    for (const value of ['first, "é😀"\n', ""]) {
      settings.set("one", "key", value);
      seen.push(settings.get("one", "key"), settings.get("two", "key"));
    }
    settings.remove("one", "key");
    settings.remove("one", "key");
    seen.push(settings.get("one", "key"));
    assert.equal(seen, [undefined, 'first, "é😀"\n', undefined, "", undefined, undefined]);
  },
};

/** For a host in another process: runs every case and prints, for each, a JSON line of its name and its fault. */
export async function reportCases(ports: Ports, peers: Peers, print: (line: string) => void) {
  for (const [name, check] of Object.entries(CASES)) {
    const fault = await (async () => check(ports, peers))().then(
      () => "",
      (error) => `${error.message}\n${error.details || ""}`,
    );
    print(`${JSON.stringify([name, fault])}\n`);
  }
  print("end\n");
}
