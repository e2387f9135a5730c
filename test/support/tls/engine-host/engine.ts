// The binding's C core, with the installed Mbed TLS and no SDK, in a process that the address sanitizer watches.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Engine } from "../../../../hosts/moddable/tls/engine-shape";
import { cacheFolder, digest } from "../../../../simulator/engines/cache";
import { findMbedTls } from "../../../../simulator/engines/moddable/mbedtls";
import { sourcePath } from "../../../../simulator/engines/sources";
import { skipped } from "../../engine";

const COMMANDS =
  "setRoots failAllocation sha256 open close resume saveSession advance send sayGoodbye judge read write fault";
const REPLY = "result phase wanted readable unsent isResumed liveBlocks size".split(" ");
const SOURCES = ["stored", "given", "resource", "bundle"];
const MAX_CONNECTIONS = 64;
/** What a desktop's library takes beyond ESP-IDF's: it has longer pointers, and copies each record in and out. */
const DESKTOP_BYTES = 48 * 1024;
const NOTHING = new Uint8Array(0);

/** Whether the tests of the core can run. CI must never pass without them. */
export function hasEngineHost(what) {
  if (process.platform === "linux" && findMbedTls().prefix) return true;
  if (process.env.CI === "true") throw new Error("Mbed TLS is not installed.");
  skipped(what, "they need Linux and Mbed TLS");
  return false;
}

export function buildEngineHost() {
  const { prefix, stamp } = findMbedTls();
  const [core, host] = [sourcePath("hosts/moddable/tls/core"), sourcePath("test/support/tls/engine-host")];
  const files = [core, host].flatMap((folder) => fs.readdirSync(folder).map((name) => join(folder, name)));
  const program = join(cacheFolder("tls-engine"), digest(stamp + files.map((file) => fs.readFileSync(file)).join()));
  if (fs.existsSync(program)) return program;
  const flags = `-g -O1 -Wall -Werror -fsanitize=address,undefined -fno-sanitize-recover=all -DPORTHOLE_MBEDTLS=1`;
  const libraries = "-Wl,--wrap=calloc,--wrap=free,-Bstatic -lmbedtls -lmbedx509 -lmbedcrypto -Wl,-Bdynamic";
  execFileSync("cc", [
    ...flags.split(" "),
    ...[`-I${core}`, `-I${prefix}/include`, `-L${prefix}/lib`, "-include", join(host, "allocator.h")],
    ...files.filter((file) => file.endsWith(".c")),
    ...libraries.split(" "),
    ...["-o", `${program}.${process.pid}`],
  ]);
  fs.renameSync(`${program}.${process.pid}`, program);
  return program;
}

export function startEngineHost(program = buildEngineHost()) {
  const folder = fs.mkdtempSync(join(tmpdir(), "porthole-tls-"));
  const pipes = ["requests", "replies"].map((name) => join(folder, name));
  execFileSync("mkfifo", pipes);
  const child = spawn(program, pipes, { stdio: ["ignore", "ignore", "inherit"] });
  child.unref();
  const [requests, replies] = [fs.openSync(pipes[0], "w"), fs.openSync(pipes[1], "r")];
  fs.rmSync(folder, { recursive: true });
  const engines = new Set<number>();
  let liveBlocks = 0;

  function receive(size) {
    const bytes = Buffer.alloc(size);
    for (let at = 0, count; at < size; at += count)
      if (!(count = fs.readSync(replies, bytes, at, size - at, null))) throw new Error("The TLS core has crashed.");
    return bytes;
  }

  function call(name, { handle = 0, first = 0, second = 0, third = 0, bytes = NOTHING }) {
    const head = Int32Array.of(COMMANDS.split(" ").indexOf(name), handle, first, second, third, bytes.length);
    fs.writeFileSync(requests, Buffer.concat([Buffer.from(head.buffer), bytes]));
    const fields = receive(4 * REPLY.length);
    const reply = Object.fromEntries(REPLY.map((field, at) => [field, fields.readInt32LE(4 * at)]));
    liveBlocks = reply.liveBlocks;
    return Object.assign(reply, { bytes: receive(reply.size) });
  }

  const setRoots = (source, roots = NOTHING) =>
    void call("setRoots", { first: SOURCES.indexOf(source), bytes: Buffer.from(roots) });

  /** `limits` replaces the two that the connection gives. */
  function createEngine(limits?): Engine {
    let handle = 0;
    function use(name, request = {}) {
      const { result, bytes, phase, wanted, readable, unsent, isResumed } = call(name, {
        handle,
        ...request,
      });
      Object.assign(engine, { phase, wanted, readable, unsent, isResumed: !!isResumed });
      return { result, bytes };
    }
    const fill = (name, wire, room, bytes = NOTHING) =>
      use(name, { first: Math.min(room, wire.length), bytes }).bytes.copy(wire);
    function demand(isDone) {
      if (!isDone) throw new RangeError("more than the engine offered");
    }
    const engine = {
      ...{ phase: 0, wanted: 0, readable: 0, unsent: 0, isResumed: false },
      get fault() {
        const { result, bytes } = use("fault");
        const [cause, subject, detail, sha256] = bytes.toString().split("\n");
        return { cause, subject, detail, sha256, number: result };
      },
      open(host, pin, first, ...given) {
        const [second, third] = limits ?? given.map((bytes) => bytes + DESKTOP_BYTES);
        while (engines.has(++handle));
        demand(handle < MAX_CONNECTIONS);
        if (use("open", { first, second, third, bytes: Buffer.from(`${host}\0${pin}`) }).result) engines.add(handle);
        else handle = 0;
        return handle > 0;
      },
      resume: (session) => void use("resume", { bytes: new Uint8Array(session) }),
      saveSession: (into, room) => fill("saveSession", into, room),
      advance: (wire, count, room) => fill("advance", wire, room, wire.subarray(0, count)),
      send: (wire, room) => fill("send", wire, room),
      sayGoodbye: (wire, room) => fill("sayGoodbye", wire, room),
      judge: (stored, given) => (setRoots("stored", stored), setRoots("given", given), void use("judge")),
      read: (into) => demand(use("read", { first: into.length }).bytes.copy(into) === into.length),
      write: (bytes) => demand(use("write", { bytes }).result),
      sha256: (text) => call("sha256", { bytes: Buffer.from(text) }).bytes.toString() || undefined,
      close() {
        if (engines.delete(handle)) call("close", { handle });
        handle = 0;
      },
    };
    return engine;
  }

  return {
    createEngine,
    setRoots,
    liveBlocks: () => liveBlocks,
    /** Makes the system refuse the allocation that is `count` from now. Gives what was left of the last count. */
    failAllocation: (count) => call("failAllocation", { first: count }).result,
    /** Rejects if the sanitizer finds a leak. */
    async stop() {
      child.ref();
      fs.closeSync(requests);
      const [code] = await once(child, "exit");
      fs.closeSync(replies);
      if (code !== 0) throw new Error(`The TLS core ended with status ${code}.`);
    },
  };
}
