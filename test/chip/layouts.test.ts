import { test } from "uvu";
import * as assert from "uvu/assert";
import { patternBytes, sameBytes } from "../support/bytes";
import { boot, switchOffAll } from "./rig/device";
import { readStored } from "./rig/files";
import { upgradedFromLayout1 } from "./rig/upgrade";

test.after.each(switchOffAll);

test("a board with layout 1 keeps its files", async () => {
  const device = await boot({ flash: await upgradedFromLayout1({ "a/one": patternBytes(9000) }) });
  assert.ok(sameBytes(await readStored(device, "a/one"), patternBytes(9000)));
});

test.run();
