// The rows that run on the emulated core. `chip` is all of them.
import { useBuild } from "../../test/chip/rig/build";
import { switchOffAll } from "../../test/chip/rig/device";
import { requireQemu } from "../../test/chip/rig/emulator";
import { measureImage } from "../../test/chip/rig/image";
import { secure } from "../chip/https";
import { memory } from "../chip/memory";
import { scaling } from "../chip/scaling";
import { article, jq, outline, save, smallCall } from "../chip/speed";
import { formatValue, type Row, Skipped } from "../figure";

const image: Row = async function* ({ chipBuild }) {
  const { linkedBytes, bytes, partitionBytes } = measureImage(chipBuild!);
  const note = `${formatValue(linkedBytes, "bytes")} as ESP-IDF linked it`;
  yield {
    label: "The image with Wi-Fi, against its partition",
    value: bytes,
    unit: "bytes",
    target: partitionBytes,
    note,
  };
};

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
