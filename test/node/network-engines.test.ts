import { suite } from "uvu";
import { startNodeEngine } from "../../simulator/engines/node";
import { startXsEngine } from "../../simulator/engines/xs/engine";
import { whyNoXsnap } from "../../simulator/engines/xs/install";
import { skipped } from "../support/engine";
import {
  declareCredentialChecks,
  declareGzipChecks,
  declareNetworkChecks,
  networkRig,
} from "../support/network-checks";
import { declareReplyChecks } from "../support/reply-checks";

for (const [name, startEngine] of Object.entries({ node: startNodeEngine, xs: startXsEngine })) {
  if (name === "xs" && whyNoXsnap()) {
    skipped("the network tools on --engine xs", whyNoXsnap());
    continue;
  }
  const test = suite(name);
  const rig = networkRig(test, startEngine);
  declareNetworkChecks(test, rig);
  declareGzipChecks(test, rig);
  declareReplyChecks(test, rig);
  declareCredentialChecks(test, rig);
  test.run();
}
