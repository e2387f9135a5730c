import { readFileSync } from "node:fs";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { sourcePath } from "../../simulator/engines/sources";
import { C3, CLASSIC } from "./rig/boards";
import { boot, switchOffAll } from "./rig/device";

/** An app's own static data moves a chip's budget by as much. */
const TOLERANCE_BYTES = 6144;

test.after.each(switchOffAll);

for (const [name, board] of Object.entries({ esp32c3: C3, esp32: CLASSIC })) {
  test(`desktop/${name}.json gives the budget that the firmware has on ${board.name}`, async () => {
    const { platforms } = JSON.parse(readFileSync(sourcePath(`hosts/moddable/desktop/${name}.json`), "utf8"));
    const given = platforms["..."].config.portholeMemoryBytes;
    const { memory } = await (await boot({ board })).send({ command: "status" });
    assert.ok(Math.abs(memory.budget_bytes - given) <= TOLERANCE_BYTES, `it has ${memory.budget_bytes}, not ${given}`);
  });
}

test.run();
