import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import { bundleModule } from "../../simulator/engines/bundle";
import { buildGenerated } from "../../simulator/engines/moddable/build";
import { mcsim } from "../../simulator/engines/moddable/mcsim";
import { sourcePath } from "../../simulator/engines/sources";
import { declareReportedCases } from "../contract/harness";
import { swaps } from "../shim/runner/bundle";

const MAIN = `
  import { createPorts } from "porthole/moddable/host";
  import { FIXED_NAME, LOOPBACK, reportCases } from "./test/contract/cases";
  const file = new Uint8Array(256);
  const length = createPorts({ filesRoot: "" }).files.open("peers.json").read(file);
  const peers = JSON.parse(new TextDecoder().decode(file.subarray(0, length)));
  reportCases(createPorts({ addresses: { [FIXED_NAME]: [LOOPBACK] } }), peers, trace);`;

// The cases keep what they receive as arrays of numbers, which no chip has room for.
const growing = (size) => ({ initial: size, incremental: size });
const creation = { static: 0, chunk: growing(1 << 21), heap: growing(1 << 14), stack: 1024 };

declareReportedCases(test, async (peers) => {
  const main = await bundleModule(MAIN, { plugins: [swaps] });
  const manifest = { include: [sourcePath("manifest.json")], preload: [] };
  const { binary } = await buildGenerated(__filename, { main }, manifest, { creation });
  return mcsim(binary, { furnish: (home) => writeFileSync(join(home, "peers.json"), JSON.stringify(peers)) });
});

test.run();
