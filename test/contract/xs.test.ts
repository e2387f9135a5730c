import { test } from "uvu";
import { bundleScript } from "../../simulator/engines/bundle";
import { bridge } from "../../simulator/engines/xs/bridge";
import { installXsnap, whyNoXsnap } from "../../simulator/engines/xs/install";
import { skipped } from "../support/engine";
import { declareReportedCases, nodePorts } from "./harness";

async function prepare(peers) {
  const script = await bundleScript(`
    import { bridgedPorts } from "./simulator/engines/xs/guest-ports";
    import { reportCases } from "./test/contract/cases";
    reportCases(bridgedPorts(), ${JSON.stringify(peers)}, trace);`);
  return bridge(await installXsnap(), script, nodePorts()).launch;
}

if (whyNoXsnap()) skipped("the port contract over the XS bridge", whyNoXsnap());
else declareReportedCases(test, prepare);

test.run();
