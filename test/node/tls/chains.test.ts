import { test } from "uvu";
import { describeChains } from "../../support/tls/behaviour";
import { runOnNode } from "../../support/tls/on-node";

describeChains(test, runOnNode);

test.run();
