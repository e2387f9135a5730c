import { once } from "node:events";
import { type AddressInfo, createServer, type Server } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import * as assert from "uvu/assert";
import { createNodePorts } from "../../hosts/node/host";
import { VirtualDevice } from "../../simulator/device";
import { type Launch, runMachine } from "../../simulator/xsbug/watch";
import { scratchFolder } from "../support/loopback";
import { BURST_BYTES, CASES, DRIP_MS, DRIPS, FIXED_NAME, LOOPBACK, pattern, type Peers } from "./cases";

async function serve(server: Server) {
  await once(server.listen(0, LOOPBACK).unref(), "listening");
  return (server.address() as AddressInfo).port;
}

export async function loopbackPeers(): Promise<Peers> {
  const peer = (act) => serve(createServer((socket) => act(socket.on("error", () => {}))));
  const echo = await peer((socket) => socket.pipe(socket));
  const burst = await peer((socket) => socket.end(pattern(BURST_BYTES)));
  const drip = await peer(async (socket) => {
    for (const piece of DRIPS) await sleep(DRIP_MS, socket.setNoDelay().write(piece));
    socket.end();
  });
  const gone = createServer();
  const nobody = await serve(gone);
  await once(gone.close(), "close");
  return { echo, burst, drip, nobody };
}

export function nodePorts() {
  const { settings, flashPath } = new VirtualDevice(scratchFolder());
  return createNodePorts({ settings, filesRoot: flashPath, addresses: { [FIXED_NAME]: [LOOPBACK] } });
}

/** Declares each case as a test of a machine that runs `reportCases`. */
export function declareReportedCases(test, prepare: (peers: Peers) => Promise<Launch>) {
  let running;
  async function run() {
    return runMachine(await prepare(await loopbackPeers()), { until: (line) => line === "end", timeoutMs: 60_000 });
  }
  for (const name of Object.keys(CASES)) {
    test(name, async () => {
      const { lines, abort } = await (running ??= run());
      const report = lines.find((line) => line.startsWith(`[${JSON.stringify(name)},`));
      assert.ok(report, abort ? `The machine aborted: ${abort}` : "The machine hung.");
      const [, fault] = JSON.parse(report);
      assert.not(fault, fault);
    });
  }
}
