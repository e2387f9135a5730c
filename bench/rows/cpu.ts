import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { HOST } from "../exchanges";
import { type Figure, KB, MB, type Options, ratio, Skipped } from "../figure";
import { measure } from "../simulator";
import { articleJob, bodyJob, FILTERS, jqJob, PAGES, saveJob } from "../workloads";

const ROUNDS = 15;
const SMALL_CALLS = 200;
/** How often each side of the small call is started. */
const TURNS = 3;
const PEER_TIMEOUT_MS = 600_000;

export async function* saveCpu(): AsyncGenerator<Figure> {
  const { ms, loopMs } = await measure("saving", { ...saveJob(10 * MB), rounds: ROUNDS });
  yield ratio("save_path against a bare loop, 10 MB", ms, loopMs, 1.25);
}

/** docs/figures.md has the protocol. */
async function askPeer(program: string, reply: string): Promise<number> {
  const args = [reply, String(SMALL_CALLS), String(ROUNDS)];
  const { stdout } = await promisify(execFile)(program, args, { timeout: PEER_TIMEOUT_MS });
  const ms = Number(stdout.trim().split("\n").pop());
  if (!(ms > 0)) throw new Error(`${program} did not end its output with a number of milliseconds.`);
  return ms;
}

export async function* smallCall({ fetchPeer }: Options): AsyncGenerator<Figure> {
  const job = { ...bodyJob(KB), calls: SMALL_CALLS, rounds: ROUNDS };
  let [ms, oneNameMs, peerMs] = [Infinity, Infinity, Infinity];
  for (let turn = 0; turn < TURNS; turn++) {
    ms = Math.min(ms, (await measure("calls", job)).ms / SMALL_CALLS);
    oneNameMs = Math.min(oneNameMs, (await measure("calls", { ...job, allowlist: HOST })).ms / SMALL_CALLS);
    if (fetchPeer) peerMs = Math.min(peerMs, (await askPeer(fetchPeer, job.reply)) / SMALL_CALLS);
  }
  if (!fetchPeer) {
    yield { label: "A small call", value: ms, unit: "ms" };
    throw new Skipped("the comparison needs --fetch-peer");
  }
  yield ratio("A small call against the SDK's fetch", ms, peerMs, 0.5);
  yield ratio("  with one name as the whole allowlist", oneNameMs, peerMs);
}

async function* reading(mode: string, jobs: [name: string, job: object][]): AsyncGenerator<Figure> {
  let [sum, loopSum] = [0, 0];
  for (const [name, job] of jobs) {
    const { ms, loopMs } = await measure("reading", { ...job, rounds: ROUNDS });
    sum += ms;
    loopSum += loopMs;
    yield ratio(`${mode}, ${name}`, ms, loopMs, 3);
  }
  yield ratio(`${mode} against a per-byte loop, all ${jobs.length} together`, sum, loopSum, 3);
}

export async function* readerCpu(): AsyncGenerator<Figure> {
  yield* reading(
    "article",
    PAGES.map((page) => [page, articleJob(page)]),
  );
  yield* reading(
    "jq",
    FILTERS.map((filter) => [filter[1], jqJob(filter)]),
  );
}
