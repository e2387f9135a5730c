import { test } from "uvu";
import * as assert from "uvu/assert";
import { Failure } from "../../../modules/base/failure";
import { assertHas } from "../../support/fake-device";
import { PUBLIC_ADDRESS } from "../../support/fake-host";
import { networkDevice } from "./support";

const IPV6 = "2606:2800::1";
const check = (device, input = {}) => device.call("port_check", { host: "a.test", port: 22, ...input });

test("a lookup gives the addresses that policy approves, with IPv6 where the host has it", async () => {
  const dns = { "a.test": [PUBLIC_ADDRESS, "10.0.0.1", IPV6, PUBLIC_ADDRESS] };
  for (const ipv6 of [true, false]) {
    const device = networkDevice({ dns, limits: { ipv6 } });
    const addresses = ipv6 ? [PUBLIC_ADDRESS, IPV6] : [PUBLIC_ADDRESS];
    assert.equal(await device.call("dns_lookup", { hostname: " A.test. " }), { hostname: "a.test", addresses });
    assert.is(device.sockets.length, 0);
    device.assertReleased();
  }
});

test("an unlisted name is neither looked up nor contacted, and the refusal is audited", async () => {
  const device = networkDevice();
  assertHas(await device.call("dns_lookup", { hostname: "data.b.test" }), { code: "DomainNotAllowed" });
  assertHas(await check(device, { host: "b.test" }), { code: "DomainNotAllowed" });
  assertHas(await device.download({ url: "http://b.test/" }), { code: "DomainNotAllowed" });
  assert.equal([device.lookups, device.sockets], [[], []]);
  assert.is(device.porthole.audit.entries().filter((it) => it.decision === "refused").length, 3);
});

test("a private address or an unlisted port cannot be probed", async () => {
  const device = networkDevice({ allow: "*:443", dns: { "a.test": ["192.168.1.1"] } });
  assertHas(await device.call("dns_lookup", { hostname: "a.test" }), { code: "AddressNotAllowed" });
  for (const host of ["a.test", "0x7f.1", "::1"])
    assertHas(await check(device, { host, port: 443 }), { code: "AddressNotAllowed" }, host);
  assertHas(await check(device, { host: "b.test" }), { code: "DomainNotAllowed" });
  assert.is(device.sockets.length, 0);
});

test("a name that does not resolve is DnsResolutionFailed", async () => {
  const device = networkDevice({ dns: { "a.test": [] } });
  assertHas(await device.call("dns_lookup", { hostname: "a.test" }), { code: "DnsResolutionFailed" });
  assertHas(await check(device), { code: "DnsResolutionFailed" });
  device.assertReleased();
});

test("an open port's latency leaves out the lookup, and the port gets the whole timeout", async () => {
  const device = networkDevice({ accept: (peer) => (peer.after(3000, () => peer.onWritable(1)), false) });
  device.dns["a.test"] = () => new Promise((resolve) => device.clock.at(4000, () => resolve([PUBLIC_ADDRESS])));
  assert.equal(await check(device, { port: "22" }), { host: "a.test", port: 22, open: true, latency_ms: 3000 });
  device.assertReleased();
});

test("a refused or silent port is closed, not a failure", async () => {
  const refuse = (peer) => (peer.end(new Error("ECONNREFUSED")), false);
  for (const [accept, timeout, elapsed] of [
    [refuse, undefined, 0],
    [() => false, undefined, 5000],
    [() => false, 0.5, 500],
  ]) {
    const device = networkDevice({ accept });
    assert.equal(await check(device, { timeout }), { host: "a.test", port: 22, open: false, latency_ms: null });
    assert.is(device.clock.time, elapsed);
    device.assertReleased();
  }
});

test("a device without a network does not call the port closed", async () => {
  const accept = (peer) => (peer.end(new Failure("ConnectionFailed", "No Wi-Fi.", "Wait.")), false);
  assertHas(await check(networkDevice({ accept })), { code: "ConnectionFailed", error: "No Wi-Fi." });
});

test("bad input is refused by name", async () => {
  const device = networkDevice();
  for (const port of [0, 65536, 1.5, "ssh"]) assertHas(await check(device, { port }), { code: "InvalidPort" });
  for (const timeout of [0, 31]) assertHas(await check(device, { timeout }), { error: /timeout/ });
  for (const host of ["", "https://a.test:1/", "a.test:22", "a b"])
    assertHas(await check(device, { host }), { code: "InvalidInput", error: /not a valid host/ }, host);
});

test.run();
