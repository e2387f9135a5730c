// The rows that run on the emulated core. `chip` is all of them.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { readPartitions } from "../../nvs/partition-table";
import { useBuild } from "../../test/chip/rig/build";
import { firmware, switchOffAll } from "../../test/chip/rig/device";
import { requireQemu } from "../../test/chip/rig/emulator";
import { secure } from "../chip/https";
import { memory } from "../chip/memory";
import { scaling } from "../chip/scaling";
import { article, jq, outline, save, smallCall } from "../chip/speed";
import { type Figure, formatValue, KB, type Row, Skipped } from "../figure";

/** What the rig does not link: Wi-Fi's libraries (183 KB), the rest of ESP-IDF (137 KB), and 40 KB for padding and glue. */
const UNLINKED_BYTES = 360 * KB;

async function* image(): AsyncGenerator<Figure> {
  const { toolPrefix, elf, partitionTable } = firmware();
  const sections = String(execFileSync(`${toolPrefix}size`, ["-A", elf])).matchAll(/^\.(?:text|rodata|data) +(\d+)/gm);
  const linked = Array.from(sections, ([, bytes]) => Number(bytes)).reduce((sum, bytes) => sum + bytes);
  const [app] = readPartitions(readFileSync(partitionTable)).filter((it) => it.isApp);
  const note = `${formatValue(linked, "bytes")} as the rig links it, and an estimate for the rest`;
  yield {
    label: "The image, against its partition",
    value: linked + UNLINKED_BYTES,
    unit: "bytes",
    target: app.size,
    note,
  };
}

let linking: Promise<void> | undefined;

function onChip(row: Row): Row {
  return async function* (options) {
    if (!options.chipBuild) throw new Skipped("it needs --chip-build");
    requireQemu();
    await (linking ??= useBuild(options.chipBuild));
    try {
      yield* row(options);
    } finally {
      switchOffAll();
    }
  };
}

export const CHIP_ROWS: Record<string, Row> = {
  "chip-call": onChip(smallCall),
  "chip-save": onChip(save),
  "chip-https": onChip(secure),
  "chip-jq": onChip(jq),
  "chip-outline": onChip(outline),
  "chip-article": onChip(article),
  "chip-scaling": onChip(scaling),
  "chip-memory": onChip(memory),
  "chip-image": onChip(image),
};
