import { suite, test } from "uvu";
import { startXsEngine } from "../../../simulator/engines/xs/engine";
import { whyNoXsnap } from "../../../simulator/engines/xs/install";
import { declareEngineChecks } from "../../shim/engine-checks";
import { declareWireCases } from "../../shim/wire";
import { skipped } from "../../support/engine";

const wire = suite("wire cases");

if (whyNoXsnap()) {
  skipped("--engine xs", whyNoXsnap());
} else {
  declareEngineChecks(test, "xs");
  declareWireCases(wire, startXsEngine);
}

test.run();
wire.run();
