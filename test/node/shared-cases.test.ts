import { test } from "uvu";
import { startNodeEngine } from "../../simulator/engines/node";
import { networkRig } from "../support/network-checks";
import { declareSharedChecks } from "../support/reply-checks";

declareSharedChecks(test, networkRig(test, startNodeEngine));

test.run();
