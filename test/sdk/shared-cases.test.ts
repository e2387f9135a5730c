import { test } from "uvu";
import { startModdableEngine } from "../../simulator/engines/moddable/engine";
import { networkRig } from "../support/network-checks";
import { declareSharedChecks } from "../support/reply-checks";

declareSharedChecks(test, networkRig(test, startModdableEngine));

test.run();
