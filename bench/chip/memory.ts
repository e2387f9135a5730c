// What the firmware holds on the emulated core, at rest and at the worst moment of a call.
import { gzipSync } from "node:zlib";
import { BOARDS } from "../../test/chip/rig/boards";
import { liveXsBytes } from "../../test/chip/rig/figures";
import { https } from "../../test/chip/rig/servers";
import { type Figure, KB, type Options } from "../figure";
import { bodyJob, hubList, jsonJob, pageJob, saveJob, shared } from "./jobs";
import { type Job, Session } from "./session";

function jobs(): Record<string, Job> {
  const list = hubList();
  return {
    "65,535 bytes over http": bodyJob(65_535, { max_body_bytes: 65_535 }),
    "16 KB of a gzipped reply over https": {
      ...bodyJob(KB, { url: https(), offset: 100 * KB }),
      body: gzipSync(list.replaceAll("°", "")),
      encoding: "gzip",
      expected: { next_offset: 116 * KB },
    },
    "save_path over https": saveJob(100 * KB, { url: https() }),
    "jq over https": jsonJob({ url: https(), jq: "map(.state | tonumber) | max" }, list, { body: 39 }),
    "article over https": pageJob({ url: https(), mode: "article" }, shared("html/v8-blog/source.html")),
  };
}

export async function* memory(options: Options): AsyncGenerator<Figure> {
  for (const board of BOARDS) {
    const session = await Session.open(options, { board });
    const { memory } = await session.device.send({ command: "status" });
    const idle = await session.device.readMeters();
    yield { label: `On ${board.name}: the budget`, value: memory.budget_bytes, unit: "bytes" };
    yield { label: "  live XS heap, idle", value: liveXsBytes(idle), unit: "bytes" };
    yield { label: "  free system heap, idle", value: idle.freeBytes, unit: "bytes" };
    for (const [label, job] of Object.entries(jobs())) {
      const { leastFreeBytes, nativeStackBytes, xsStackSlots } = await session.call(label, job);
      const note = `stacks: ${nativeStackBytes} bytes and ${xsStackSlots} slots`;
      yield { label: `  least free, ${label}`, value: leastFreeBytes, unit: "bytes", note };
    }
  }
}
