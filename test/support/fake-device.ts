import * as assert from "uvu/assert";
import { registerHttpRequestGroup } from "../../modules/groups/cap_http_request";
import { Porthole } from "../../modules/porthole";
import { fakeHost } from "./fake-host";

/** A Porthole with `http_request` on a fake host. The other options are `fakeHost`'s. */
export function fakeDevice({ allow = "a.test", approve, approvalTimeoutMs, ...options } = {}) {
  const host = fakeHost(options);
  const events = [];
  const onEvent = (event) => events.push(event);
  const porthole = new Porthole({ ports: host.ports, approve, approvalTimeoutMs, onEvent });
  porthole.setAllowlist(allow);
  registerHttpRequestGroup(porthole);
  const call = (tool, input, context?) => host.clock.run(porthole.registry.call(tool, input, context));
  return Object.assign(host, {
    porthole,
    events,
    call,
    /** Calls `http_request`, on `http://a.test/` unless `input` has a URL. */
    request: (input = {}, context?) => call("http_request", { url: "http://a.test/", ...input }, context),
    /** Starts the same without running the clock. */
    start: (input = {}, context?) =>
      porthole.registry.call("http_request", { url: "http://a.test/", ...input }, context),
    assertReleased() {
      porthole.client.gate.pool.close();
      assert.equal(host.held(), { sockets: 0, timers: 0, files: 0 });
      assert.is(porthole.registry.calls.length, 0);
      assert.equal([porthole.budget.used, porthole.budget.free], [0, porthole.budget.size]);
    },
  });
}

/** Asserts the members that `expected` names. A RegExp is matched. */
export function assertHas(actual, expected, label = "") {
  for (const [key, value] of Object.entries(expected)) {
    const message = `${label} ${key}: expected ${String(value).slice(0, 200)} in ${JSON.stringify(actual).slice(0, 400)}`;
    if (value instanceof RegExp) assert.match(String(actual[key]), value, message);
    else assert.equal(actual[key], value, message);
  }
}
