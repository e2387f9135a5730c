import { test } from "uvu";
import { startModdableEngine } from "../../simulator/engines/moddable/engine";
import { declareFleetChecks } from "../support/fleet-checks";
import { LEAST_STACK_CREATION } from "./support/creation";

declareFleetChecks(test, startModdableEngine, { creation: LEAST_STACK_CREATION });
test.run();
