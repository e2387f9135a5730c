// Prints the figures in docs/https.md: `npx ts-node test/support/tls/measure.ts`, with $MODDABLE set.
import { ecKeys, issueCa, issueLeaf, rsaKeys } from "../certificates";
import { HOST, longRsaChain } from "./chains";
import { startTlsApp } from "./on-mcsim";
import { tlsServer } from "./servers";

const RUNS = 15;
const body = Buffer.alloc(2 * 16384);
// Turns are timed by the wall clock, so the fastest run is the least disturbed.
const least = (values) => Math.min(...values);

function three(rootKeys, middleKeys, keys) {
  const root = issueCa("Root", { keys: rootKeys });
  const middle = issueCa("Middle", { issuer: root, keys: middleKeys });
  return { chain: [issueLeaf(middle, [HOST], { keys }), middle], roots: [root] };
}

async function measure(app, { chain, roots }) {
  const server = await tlsServer(chain, { ecdhCurve: "P-256" }, (socket) =>
    socket.on("data", () => socket.write(body)),
  );
  const job = { port: server.port, host: HOST, roots: roots[0].pem };
  const { cost, error } = await app.run({ ...job, expect: body.length, rounds: 2, measure: true });
  if (error) throw new Error(error);
  const runs: number[][] = [];
  while (runs.length < RUNS) runs.push((await app.run({ ...job, expect: 1 })).cost.turnsMs);
  server.close();
  const heap = (phase) => `${cost.bytes[phase]} + ${cost.slots[phase]} slots`;
  return {
    "chain bytes": chain.reduce((sum, { der }) => sum + der.length, 0),
    "handshake ms": least(runs.map((turns) => turns.reduce((sum, ms) => sum + ms))),
    "longest turn ms": least(runs.map((turns) => Math.max(...turns))),
    handshake: heap("handshake"),
    "16 KB record": heap("readable"),
    idle: heap("idle"),
  };
}

async function main() {
  const app = await startTlsApp("measure", {});
  try {
    console.table({
      "RSA 4096, 2048, 2048": await measure(app, three(rsaKeys(4096), rsaKeys(), rsaKeys())),
      "P-384, P-384, P-256": await measure(app, three(ecKeys("P-384"), ecKeys("P-384"), ecKeys())),
      "7 x RSA 4096": await measure(app, longRsaChain()),
    });
    console.log(`deepest stack: ${Math.max(...app.samples.map(({ stackSlots }) => stackSlots))} slots`);
  } finally {
    app.close();
  }
}

main();
