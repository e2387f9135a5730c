// Every port in memory, on a clock that jumps to the next event. No packet leaves it, whatever the address.
import { PLAIN_MEMORY } from "../../modules/base/memory/budget";
import { concat, parseRequest } from "./bytes";
import { FakeFiles } from "./fake-files";
import { MockNvs } from "./mock-nvs";

export const PUBLIC_ADDRESS = "93.184.215.14";
const WINDOW_BYTES = 1460;
/** Enough turns for any chain of promises in the product to run out before time moves on. */
const SETTLING_TURNS = 40;

class FakeClock {
  time = 0;
  events = [];

  at(delayMs, action) {
    const event = { time: this.time + delayMs, action };
    const later = this.events.findIndex((it) => it.time > event.time);
    this.events.splice(later < 0 ? this.events.length : later, 0, event);
    return { close: () => void (this.events = this.events.filter((it) => it !== event)) };
  }

  /** Runs events until `promise` settles, and gives what it gave. */
  async run(promise) {
    let settled = false;
    const settle = () => (settled = true);
    promise.then(settle, settle);
    for (let idleTurns = 0; !settled; idleTurns++) {
      await undefined;
      const next = this.events[0];
      if (next?.time !== this.time && idleTurns < SETTLING_TURNS) continue;
      if (!next) throw new Error("Nothing is left to happen, and the promise has not settled.");
      if (settled) break;
      this.time = next.time;
      this.events.shift().action();
      idleTurns = 0;
    }
    return promise;
  }

  advance(ms) {
    return this.run(new Promise((resolve) => this.at(ms, resolve)));
  }
}

/** One connection: the socket port on one side, and on the other the `peer` that a test's server is given. */
function connect(host, options) {
  const { clock } = host;
  let unread = new Uint8Array(0);
  let incoming = new Uint8Array(0);
  let writable = 0;
  let ended = false;
  let isCatchUpDue = false;
  const later = (action) => clock.at(0, () => peer.closed || ended || action());
  const heldBack = [];
  const catchUp = () => heldBack.length && !unread.length && (heldBack.shift()(), heldBack.length && later(catchUp));
  const deliver = (action) => later(() => (unread.length || heldBack.length ? heldBack.push(action) : action()));
  const offerWrite = () => later(() => options.onWritable((writable = WINDOW_BYTES)));
  const peer = {
    ...options,
    closed: false,
    /** The bytes that the owner has taken. */
    taken: 0,
    /** Delivers `data` as one read, once all before it has been read. */
    send(data) {
      deliver(() => {
        unread = concat(data);
        if (unread.length) options.onReadable(unread.length);
      });
    },
    end(error?) {
      deliver(() => {
        ended = true;
        options.onError(error);
      });
    },
    after: (ms, action) => clock.at(ms, () => peer.closed || action()),
  };
  host.sockets.push(peer);
  if (host.accept(peer) !== false) offerWrite();

  return {
    read(into) {
      if (into.length > unread.length) throw new Error("Read more than is ready.");
      into.set(unread.subarray(0, into.length));
      unread = unread.subarray(into.length);
      peer.taken += into.length;
      // An event even with nothing held back, so that the clock waits for an owner that reads a piece at a time.
      if (isCatchUpDue || !(heldBack.length || unread.length)) return;
      isCatchUpDue = true;
      later(() => ((isCatchUpDue = false), catchUp()));
    },
    write(bytes) {
      if (bytes.length > writable) throw new Error("Wrote more than there is room for.");
      if (writable === WINDOW_BYTES) offerWrite();
      writable -= bytes.length;
      incoming = concat(incoming, bytes);
      const request = parseRequest(incoming);
      if (!request) return;
      incoming = incoming.slice(request.size);
      host.requests.push(Object.assign(request, { address: options.address, tlsHost: options.tlsHost }));
      const answer = host.serve(request, peer);
      if (typeof answer === "string" || answer instanceof Uint8Array) peer.send(answer);
    },
    close: () => void (peer.closed = true),
  };
}

/**
 * `serve(request, peer)` returns a reply or uses `peer`. `accept(peer)` returns false for a connection that does not
 * come up. `dns` maps a name to its addresses or to a function; a name that it lacks has `PUBLIC_ADDRESS`.
 */
export function fakeHost({ serve = () => {}, accept = () => true, dns = {}, flashBytes, limits, memory, ports } = {}) {
  const clock = new FakeClock();
  const host = {
    clock,
    serve,
    accept,
    dns,
    nvs: new MockNvs(),
    files: new FakeFiles(flashBytes),
    sockets: [],
    lookups: [],
    requests: [],
    timers: 0,
    /** What is still held. All zero once calls have ended and the idle connection has gone. */
    held: () => ({
      sockets: host.sockets.filter((it) => !it.closed).length,
      timers: host.timers,
      files: host.files.openHandles,
    }),
    ports: undefined,
  };
  host.ports = {
    connect: (options) => connect(host, options),
    async resolve(name) {
      host.lookups.push(name);
      const answer = Object.hasOwn(host.dns, name) ? host.dns[name] : [PUBLIC_ADDRESS];
      return typeof answer === "function" ? answer() : answer;
    },
    files: host.files,
    settings: host.nvs,
    startTimer(delayMs, callback) {
      let running = true;
      const close = () => {
        if (running) host.timers--;
        running = false;
        event.close();
      };
      const event = clock.at(delayMs, () => (close(), callback()));
      host.timers++;
      return { close };
    },
    ticks: () => clock.time,
    now: () => 1_800_000_000_000 + clock.time,
    memory: { ...PLAIN_MEMORY, ...memory },
    bodyCeiling: () => Infinity,
    limits: {
      activeCalls: 2,
      tlsConnections: 1,
      readBytes: 1024,
      inputBytes: 16384,
      inputValues: 256,
      ipv6: true,
      ...limits,
    },
    ...ports,
  };
  return host;
}
