// The rows that run on the emulated core. `chip` is all of them.
import { useBuild } from "../../test/chip/rig/build";
import { switchOffAll } from "../../test/chip/rig/device";
import { requireQemu } from "../../test/chip/rig/emulator";
import { measureImage } from "../../test/chip/rig/image";
import { secure } from "../chip/https";
import { memory } from "../chip/memory";
import { scaling } from "../chip/scaling";
import { article, jq, markdown, outline, save, smallCall } from "../chip/speed";
import { turns } from "../chip/turns";
import { formatValue, KB, type Row, Skipped } from "../figure";

/** The partition of the first release. An image that fits it leaves a board's files where they are. */
const IMAGE_TARGET = 2496 * KB;

const image: Row = async function* ({ chipBuild, debugBuild }) {
  for (const [label, build] of [
    ["The image with Wi-Fi", chipBuild],
    ["The -d image with Wi-Fi", debugBuild],
  ]) {
    if (!build) throw new Skipped("the -d image needs --debug-build");
    const { linkedBytes, bytes } = measureImage(build);
    const note = `${formatValue(linkedBytes, "bytes")} as ESP-IDF linked it`;
    yield { label, value: bytes, unit: "bytes", target: IMAGE_TARGET, note };
  }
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
  "chip-markdown": onChip(markdown),
  "chip-turns": onChip(turns),
  "chip-scaling": onChip(scaling),
  "chip-memory": onChip(memory),
  "chip-image": onChip(image),
};
