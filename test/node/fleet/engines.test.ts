import { suite } from "uvu";
import { startNodeEngine } from "../../../simulator/engines/node";
import { startXsEngine } from "../../../simulator/engines/xs/engine";
import { whyNoXsnap } from "../../../simulator/engines/xs/install";
import { skipped } from "../../support/engine";
import { declareFleetChecks } from "../../support/fleet-checks";

for (const [name, startEngine] of Object.entries({ node: startNodeEngine, xs: startXsEngine })) {
  if (name === "xs" && whyNoXsnap()) {
    skipped("signed settings on --engine xs", whyNoXsnap());
    continue;
  }
  const test = suite(name);
  declareFleetChecks(test, startEngine);
  test.run();
}
