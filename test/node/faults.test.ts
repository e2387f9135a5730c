import { test } from "uvu";
import * as assert from "uvu/assert";
import { whyNoXsnap } from "../../simulator/engines/xs/install";
import { runCli } from "../support/cli";
import { skipped } from "../support/engine";
import { declareFaultCases } from "../support/fault-cases";
import { scratchFolder } from "../support/loopback";

declareFaultCases(test, "node");
if (whyNoXsnap()) skipped("--fault on XS", whyNoXsnap());
else declareFaultCases(test, "xs");

test("a fault that cannot be read is wrong usage", async () => {
  for (const fault of ["slow", "slow=0", "power=0", "drop=-1", "full=lots", "fire=1", `full=${"9".repeat(400)}`]) {
    const { status, stderr } = await runCli(["policy", "--device", scratchFolder(), "--fault", fault]);
    assert.is(status, 2, fault);
    assert.match(stderr, "--fault");
  }
});

test.run();
