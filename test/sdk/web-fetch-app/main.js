// Reads each stream from an in-memory socket, and traces the heap in use just before its end, over the idle heap.
import Debug from "debug";
import Instrumentation from "instrumentation";
import { registerWebFetchGroup } from "porthole/groups/cap_web_fetch";
import { createPorts } from "porthole/moddable/host";
import { Porthole } from "porthole/porthole";
import { streamingConnect, STREAMS } from "streams";
import Timer from "timer";

const SIMULATOR_SLOT_BYTES = 32;
const CHIP_SLOT_BYTES = 16;

function liveBytes() {
  // One collection leaves some garbage behind.
  Debug.gc();
  Debug.gc();
  const used = (part) => Instrumentation.get(Instrumentation.map(`XS ${part} Heap Used`));
  return (used("Slot") / SIMULATOR_SLOT_BYTES) * CHIP_SLOT_BYTES + used("Chunk");
}

async function measure(name, size) {
  const stream = STREAMS[name]();
  let live;
  const connect = streamingConnect(stream, size, Timer.set, () => (live = liveBytes() - idle));
  const porthole = new Porthole({ ports: { ...createPorts(), connect } });
  porthole.setAllowlist("127.0.0.1");
  registerWebFetchGroup(porthole);
  const idle = liveBytes();
  const input = { url: "http://127.0.0.1/", timeout_ms: 120000, ...stream[0] };
  const result = await porthole.registry.call("web_fetch", input);
  trace(`=${JSON.stringify({ name, size, live, result })}\n`);
}

export default async function main() {
  for (const name in STREAMS) {
    // With the debugger in, each line is a system call, so streams that visit every token are shorter.
    const size = name === "jq over every element" || name === "outline" ? 50_000 : 500_000;
    await measure(name, size);
    await measure(name, size * 10);
  }
  trace("done\n");
}
