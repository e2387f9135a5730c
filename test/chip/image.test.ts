import { test } from "uvu";
import * as assert from "uvu/assert";
import { skipped } from "../support/engine";
import { measureImage } from "./rig/image";

const builds = JSON.parse(process.env.PORTHOLE_CHIP_BUILDS!);
const kilobytes = (bytes) => `${Math.ceil(bytes / 1024)} KB`;

for (const [name, what] of [
  ["release", "the firmware's image"],
  ["debug", "the firmware's -d image"],
  ["agent", "the example agent's image"],
]) {
  const title = `${what} fits its partition, with Wi-Fi's share`;
  if (!builds[name]) skipped(title, `it needs --${name} BUILD_DIR`);
  else
    test(title, () => {
      const { linkedBytes, bytes, partitionBytes } = measureImage(builds[name]);
      const figure = `${kilobytes(bytes)} (${kilobytes(linkedBytes)} linked) of ${kilobytes(partitionBytes)}`;
      console.log(`figure: ${what}: ${figure}`);
      assert.ok(bytes <= partitionBytes, figure);
    });
}

test.run();
