import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { scratchFolder } from "../../test/support/loopback";
import { ALLOWLIST, HOST, jsonBody, PUBLIC_ADDRESS, replyHead } from "../exchanges";
import { type Figure, KB, type Options, ratio, Skipped } from "../figure";
import { buildRelease, requireSdk, runJob } from "../release";

const ROUNDS = 15;
const CALLS = 200;
/** How often each side is started. */
const TURNS = 3;
const PEER_TIMEOUT_MS = 600_000;

/** docs/figures.md has the protocol. */
async function askPeer(program: string, reply: string): Promise<number> {
  const args = [reply, String(CALLS), String(ROUNDS)];
  const { stdout } = await promisify(execFile)(program, args, { timeout: PEER_TIMEOUT_MS });
  const ms = Number(stdout.trim().split("\n").pop());
  if (!(ms > 0)) throw new Error(`${program} did not end its output with a number of milliseconds.`);
  return ms;
}

export async function* smallCall({ fetchPeer }: Options): AsyncGenerator<Figure> {
  requireSdk();
  const app = await buildRelease(join(__dirname, "../app/manifest.json"));
  const reply = join(scratchFolder(), "reply");
  writeFileSync(reply, replyHead("application/json", KB) + jsonBody(KB));
  const input = JSON.stringify({ url: `http://${HOST}/v1/items?page=2` });
  const device = { allowlist: ALLOWLIST, addresses: { [HOST]: [PUBLIC_ADDRESS] } };
  const job = { ...device, reply, input, bodyChars: KB, calls: CALLS, rounds: ROUNDS };

  let [ms, peerMs] = [Infinity, Infinity];
  for (let turn = 0; turn < TURNS; turn++) {
    ms = Math.min(ms, (await runJob<{ ms: number }>(app, job)).ms / CALLS);
    if (fetchPeer) peerMs = Math.min(peerMs, (await askPeer(fetchPeer, reply)) / CALLS);
  }
  if (!fetchPeer) {
    yield { label: "A small call", value: ms, unit: "ms" };
    throw new Skipped("the comparison needs --fetch-peer");
  }
  yield ratio("A small call against the SDK's fetch", ms, peerMs);
}
