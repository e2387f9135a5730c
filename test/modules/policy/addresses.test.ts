import { test } from "uvu";
import * as assert from "uvu/assert";
import { reply } from "../../support/bytes";
import { assertHas, fakeDevice } from "../../support/fake-device";

/** The address that a call to `host` dials, or its failure code. */
async function dial(allow, host, ...addresses) {
  const device = fakeDevice({ allow, serve: () => reply(), dns: { [host.split(":")[0]]: addresses } });
  const { code } = await device.request({ url: `http://${host}/` });
  assert.is(device.sockets.length, code ? 0 : 1);
  return code ?? device.sockets[0].address;
}

const REFUSED = "AddressNotAllowed";
const NON_PUBLIC =
  "127.0.0.1 127.9.9.9 10.0.0.1 172.16.0.1 172.31.255.255 192.168.1.1 100.64.0.1 198.18.0.1 203.0.113.9 240.0.0.1 ::1 fd12::1 2001:db8::1 fec0::1";
const NEVER =
  "0.0.0.0 169.254.169.254 169.254.0.1 224.0.0.1 255.255.255.255 100.100.100.200 168.63.129.16 192.0.0.192 :: fe80::1 ff02::1 fd00:ec2::254 ::ffff:169.254.169.254 ::127.0.0.1 64:ff9b::a9fe:a9fe 2002:7f00:1::";

test("a listed name reaches a public address", async () => {
  for (const address of ["8.8.8.8", "172.32.0.1", "100.128.0.1", "2606:4700::1", "64:ff9b::808:808"]) {
    assert.is(await dial("a.test", "a.test", address), address);
  }
});

test("a non-public address needs an entry that covers it", async () => {
  for (const address of NON_PUBLIC.split(" ")) {
    assert.is(await dial("a.test, *", "a.test", address), REFUSED, address);
    assert.is(await dial(`a.test, ${address}`, "a.test", address), address);
  }
});

test("link-local, metadata, multicast and unspecified addresses are never reachable", async () => {
  for (const address of NEVER.split(" ")) {
    const allow = `a.local, 0.0.0.0/0, ::/0, ${address}`;
    assert.is(await dial(allow, "a.local", address), REFUSED, address);
    assert.is(await dial(allow, address.includes(":") ? `[${address}]` : address), REFUSED, address);
  }
});

test("a listed name that can only be local vouches for its own kind of address", async () => {
  const table = [
    ["localhost", "localhost", "127.0.0.1", "127.0.0.1"],
    ["localhost", "localhost", "10.0.0.1", REFUSED],
    ["printer.local", "printer.local", "192.168.1.9", "192.168.1.9"],
    ["*.lan", "nas.lan", "10.0.0.1", "10.0.0.1"],
    ["db.internal", "db.internal", "fd12::1", "fd12::1"],
    ["home.arpa", "tv.home.arpa", "10.0.0.1", "10.0.0.1"],
    ["printer.local", "printer.local", "127.0.0.1", REFUSED],
    ["arpa", "tv.home.arpa", "10.0.0.1", REFUSED],
    ["notlocal", "notlocal", "10.0.0.1", REFUSED],
    ["*", "localhost", "127.0.0.1", REFUSED],
    ["localhost, a.test", "a.test", "127.0.0.1", REFUSED],
  ];
  for (const [allow, host, address, expected] of table) assert.is(await dial(allow, host, address), expected, allow);
});

test("an address entry does not admit unlisted names, with or without *", async () => {
  assert.is(await dial("10.0.0.0/8", "a.test", "10.0.0.1"), "DomainNotAllowed");
  assert.is(await dial("10.0.0.0/8, *", "a.test", "10.0.0.1"), REFUSED);
});

test("an address entry with a port vouches for that port alone", async () => {
  assert.is(await dial("a.test, 10.0.0.1:81", "a.test:81", "10.0.0.1"), "10.0.0.1");
  assert.is(await dial("a.test, 10.0.0.1:81", "a.test:82", "10.0.0.1"), REFUSED);
});

test("every spelling of an address is that address", async () => {
  for (const host of [
    "0x7f.1",
    "2130706433",
    "0177.0.0.1",
    "127.1",
    "127.0.0.1.",
    "[::ffff:127.0.0.1]",
    "[::FFFF:7f00:1]",
  ]) {
    assert.is(await dial("*", host), REFUSED, host);
    assert.is(await dial("127.0.0.1", host), "127.0.0.1", host);
  }
});

test("of several answers, only an approved one is dialled", async () => {
  assert.is(await dial("a.test", "a.test", "10.0.0.1", "8.8.8.8"), "8.8.8.8");
});

test("a name is resolved once, so a second answer cannot slip in", async () => {
  const answers = [["8.8.8.8"], ["127.0.0.1"]];
  const device = fakeDevice({ serve: () => reply(), dns: { "a.test": () => answers.shift() } });
  await device.request({ url: "https://a.test./" });
  assert.equal(device.lookups, ["a.test"]);
  assertHas(device.sockets[0], { address: "8.8.8.8", port: 443, tlsHost: "a.test" });
});

test.run();
