import { test } from "uvu";
import { describeChains } from "../../support/tls/behaviour";
import { hasEngineHost, startEngineHost } from "../../support/tls/engine-host/engine";
import { coreDevice } from "../../support/tls/on-core";

if (hasEngineHost("the device's certificate cases")) {
  const host = startEngineHost();
  describeChains(test, coreDevice(host).run);
  test("none of that leaked", host.stop);
}

test.run();
