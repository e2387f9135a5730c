import { test } from "uvu";
import { whyNoXsnap } from "../../simulator/engines/xs/install";
import { skipped } from "../support/engine";
import { declareExitChecks } from "../support/exit-checks";

declareExitChecks(test, "node");
if (whyNoXsnap()) skipped("the command's exit on --engine xs", whyNoXsnap());
else declareExitChecks(test, "xs");

test.run();
