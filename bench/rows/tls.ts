import type { KeyPairKeyObjectResult as Keys } from "node:crypto";
import { ecKeys, issueCa, issueLeaf, rsaKeys } from "../../test/support/certificates";
import { HOST, longRsaChain } from "../../test/support/tls/chains";
import { tlsServer } from "../../test/support/tls/servers";
import { type Figure, formatValue, KB, ratio } from "../figure";
import { measure, requireSdk } from "../simulator";
import { overTls } from "../workloads";

const ROUNDS = 9;
const CALLS = 10;
const TWO_RECORDS = Buffer.alloc(32 * KB);

function chainOf(rootKeys: Keys, middleKeys: Keys, keys: Keys) {
  const root = issueCa("Root", { keys: rootKeys });
  const middle = issueCa("Middle", { issuer: root, keys: middleKeys });
  return { chain: [issueLeaf(middle, [HOST], { keys }), middle], roots: [root] };
}

export async function* handshake(): AsyncGenerator<Figure> {
  requireSdk();
  const chains = {
    "RSA 4096, 2048, 2048": chainOf(rsaKeys(4096), rsaKeys(), rsaKeys()),
    "P-384, P-384, P-256": chainOf(ecKeys("P-384"), ecKeys("P-384"), ecKeys()),
    "7 × RSA 4096": longRsaChain(),
  };
  for (const [name, { chain, roots }] of Object.entries(chains)) {
    const server = await tlsServer(chain, { ecdhCurve: "P-256" }, (it) => it.on("data", () => it.write(TWO_RECORDS)));
    const job = { port: server.port, host: HOST, roots: roots[0].pem, replyBytes: TWO_RECORDS.length, rounds: ROUNDS };
    const cost = await measure("handshake", job).finally(server.close);
    const size = formatValue(Buffer.concat(chain.map(({ der }) => der)).length, "bytes");
    const note = `longest turn ${formatValue(cost.turnMs, "ms")}`;
    yield { label: `Handshake, ${name} (${size})`, value: cost.ms, unit: "ms", note };
    yield { label: "  XS heap in it", value: cost.handshake, unit: "bytes" };
    yield { label: "  with a 16 KB record", value: cost.record, unit: "bytes" };
    yield { label: "  idle", value: cost.idle, unit: "bytes" };
  }
}

function callsInARow(keepAlive: boolean): Promise<{ ms: number; handshakes: number }> {
  return overTls({ bytes: KB, expected: { bodyChars: KB }, keepAlive }, async (job, { sockets }) => {
    const { ms } = await measure("calls", { ...job, calls: CALLS, rounds: 1 });
    return { ms, handshakes: sockets.length };
  });
}

export async function* reuse(): AsyncGenerator<Figure> {
  const runs = [];
  for (let turn = 0; turn < 3; turn++) runs.push({ kept: await callsInARow(true), closed: await callsInARow(false) });
  const { kept, closed } = runs[0];
  yield {
    label: `Saved by reuse in ${CALLS} https calls in a row`,
    value: closed.handshakes - kept.handshakes,
    unit: "handshakes",
    note: `${kept.handshakes} against ${closed.handshakes} where the server closes`,
  };
  yield ratio(
    "  their CPU time",
    Math.min(...runs.map((it) => it.kept.ms)),
    Math.min(...runs.map((it) => it.closed.ms)),
  );
}
