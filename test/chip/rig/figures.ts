import type { Device } from "./device";
import type { Meters } from "./messages";

const SLOT_BYTES = 16;

export const liveXsBytes = ({ xsChunkBytes, xsSlots }: Meters) => xsChunkBytes + xsSlots * SLOT_BYTES;

/** Makes a call, and puts what it cost in the run's report. */
export async function measured(what: string, device: Device, tool: string, input: object) {
  const { result, meters } = await device.measure(() => device.call(tool, input));
  report(what, meters);
  return result;
}

export function report(what: string, meters: Meters) {
  const millions = (count: number) => `${(count / 1e6).toFixed(1)}M`;
  const figures = [
    `${millions(meters.instructions)} instructions`,
    `longest turn ${millions(meters.longestTurn)}`,
    `stacks ${meters.nativeStackBytes} B and ${meters.xsStackSlots} slots`,
    `XS heap ${liveXsBytes(meters)} B`,
    `least free ${meters.leastFreeBytes} B`,
    `flash ${meters.flashReads} reads ${meters.flashWrites} writes ${meters.flashErases} erases`,
  ];
  console.log(`figure: ${what}: ${figures.join(", ")}`);
}
