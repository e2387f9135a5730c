import { execFile } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, rmSync, statSync, symlinkSync, copyFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { Readable } from "node:stream";
import { promisify } from "node:util";
import { sourcePath } from "../../simulator/engines/sources";
import { scratchFolder } from "../../test/support/loopback";
import { type Figure, formatValue, MB, type Options, ratio, Skipped } from "../figure";

const SIZE = 1024 * MB;
const ROUNDS = 5;
const BLOCK = Buffer.alloc(MB, "porthole");
const TIME = "/usr/bin/time";
const TIMEOUT_MS = 120_000;

const run = promisify(execFile);

interface Cost {
  readonly cpuMs: number;
  readonly wallMs: number;
  readonly peakBytes: number;
}

/** Compiles the command into `folder` as `npm run build` does, so that the figure is never a stale build's. */
async function buildCommand(folder: string): Promise<string> {
  const options = ["-p", sourcePath("tsconfig.build.json"), "--noCheck", "--declaration", "false"];
  await run(process.execPath, [require.resolve("typescript/bin/tsc"), ...options, "--outDir", join(folder, "dist")]);
  copyFileSync(sourcePath("package.json"), join(folder, "package.json"));
  symlinkSync(sourcePath("node_modules"), join(folder, "node_modules"));
  return join(folder, "dist/cli/bin.js");
}

/** Runs a command that should leave `bytes` in `file`, and removes that. */
async function timed(command: string[], file: string, bytes: number): Promise<Cost> {
  const report = join(scratchFolder(), "time");
  const env = { ...process.env, no_proxy: "*" };
  try {
    await run(TIME, ["-o", report, "-f", "%U %S %e %M", ...command], { env, timeout: TIMEOUT_MS });
    if (statSync(file).size !== bytes) throw new Error(`${command[0]} did not save ${bytes} bytes.`);
  } finally {
    rmSync(file, { force: true });
  }
  const [user, system, wall, peakKb] = readFileSync(report, "utf8").split(" ").map(Number);
  return { cpuMs: (user + system) * 1000, wallMs: wall * 1000, peakBytes: peakKb * 1024 };
}

/** Answers `/N` with N bytes. */
async function startServer() {
  const server = createServer((request, response) => {
    const bytes = Number(request.url?.slice(1));
    Readable.from(Array(bytes / MB).fill(BLOCK)).pipe(response.writeHead(200, { "Content-Length": bytes }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { server, origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}` };
}

export async function* download({ downloadPeer }: Options): AsyncGenerator<Figure> {
  if (!downloadPeer) throw new Skipped("it needs --download-peer");
  if (process.platform !== "linux" || !existsSync(TIME)) throw new Skipped(`it needs GNU time at ${TIME}`);
  const folder = scratchFolder();
  const command = [process.execPath, await buildCommand(folder), "call", "http_request"];
  const device = ["--device", folder, "--allow", "127.0.0.1", "--flash-size", String(SIZE)];
  const file = join(folder, "flash/saved.bin");
  const { server, origin } = await startServer();
  function save(bytes: number): Promise<Cost> {
    const input = { url: `${origin}/${bytes}`, save_path: "saved.bin", timeout_ms: TIMEOUT_MS };
    return timed([...command, JSON.stringify(input), ...device], file, bytes);
  }

  const [ours, theirs, small]: Cost[][] = [[], [], []];
  try {
    while (small.length < ROUNDS) small.push(await save(SIZE / 16));
    // Strictly in turn, so that each side writes to pages that the other has just freed.
    while (ours.length < ROUNDS) {
      ours.push(await save(SIZE));
      theirs.push(await timed([downloadPeer, "-o", file, `${origin}/${SIZE}`], file, SIZE));
    }
  } finally {
    server.close();
  }
  const least = (costs: Cost[], key: keyof Cost): number => Math.min(...costs.map((cost) => cost[key]));
  yield ratio("1 GiB save_path against the peer, CPU time", least(ours, "cpuMs"), least(theirs, "cpuMs"));
  yield ratio("  wall time", least(ours, "wallMs"), least(theirs, "wallMs"));
  const note = `${formatValue(least(small, "peakBytes"), "bytes")} for 64 MB`;
  yield { label: "  peak resident memory", value: least(ours, "peakBytes"), unit: "bytes", note };
}
