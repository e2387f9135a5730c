import { test } from "uvu";
import { CASES } from "./cases";
import { loopbackPeers, nodePorts } from "./harness";

for (const [name, check] of Object.entries(CASES)) {
  test(name, async () => void (await check(nodePorts(), await loopbackPeers())));
}

test.run();
