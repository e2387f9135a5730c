import { test } from "uvu";
import * as assert from "uvu/assert";
import { registerFilesGroup } from "../../../modules/groups/cap_files";
import { registerHttpRequestGroup } from "../../../modules/groups/cap_http_request";
import { registerWebFetchGroup } from "../../../modules/groups/cap_web_fetch";
import { Porthole } from "../../../modules/porthole";
import { reply, textOf } from "../../support/bytes";
import { assertHas } from "../../support/fake-device";
import { fakeHost } from "../../support/fake-host";

const PARTS = [{ name: "f", path: "config.json" }];
const UPLOADS = [
  ["http_request", { body_path: "config.json" }],
  ["web_fetch", { multipart: PARTS }],
  ["web_fetch", { multipart: JSON.stringify(PARTS) }],
];
const OFFERS_A_FILE = /body_path|"path"|filename|stored file/;

function registering(...groups) {
  const host = fakeHost({ serve: () => reply("ok") });
  const porthole = new Porthole({ ports: host.ports });
  porthole.setAllowlist("a.test");
  host.files.put("config.json", "private");
  for (const register of groups) register(porthole);
  const { registry } = porthole;
  const post = (tool, input) =>
    host.clock.run(registry.call(tool, { url: "http://a.test/", method: "POST", ...input }));
  const listed = (name) => JSON.stringify(registry.tools().find((tool) => tool.name === name));
  return { host, registry, post, listed };
}

async function assertRefused({ host, post, listed }) {
  for (const [tool, input] of UPLOADS) {
    assertHas(await post(tool, input), { code: "InvalidInput", error: /needs cap_files/ });
    assert.not.match(listed(tool), OFFERS_A_FILE);
    assert.not.match((await post(tool, { unknown: 1 })).hint, OFFERS_A_FILE);
  }
  assert.equal(host.lookups, []);
}

async function assertSent({ host, post, listed }) {
  for (const [tool, input] of UPLOADS) {
    assertHas(await post(tool, input), { status: 200 });
    assert.match(textOf(host.requests.at(-1).body), "private");
    assert.match(listed(tool), OFFERS_A_FILE);
    assert.not.match(listed(tool), "needs");
  }
}

test("without cap_files, no field offers a stored file, and none is sent", async () => {
  const device = registering(registerHttpRequestGroup, registerWebFetchGroup);
  await assertRefused(device);
  assertHas(await device.post("web_fetch", { multipart: [{ name: "a", value: "b" }] }), { status: 200 });
});

test("with cap_files a stored file is sent, whichever group is registered first", async () => {
  await assertSent(registering(registerFilesGroup, registerHttpRequestGroup, registerWebFetchGroup));
  await assertSent(registering(registerHttpRequestGroup, registerWebFetchGroup, registerFilesGroup));
});

test("disabling cap_files takes the fields away, and hiding it does not", async () => {
  const device = registering(registerHttpRequestGroup, registerWebFetchGroup, registerFilesGroup);
  device.registry.setEnabled("cap_files", false);
  await assertRefused(device);
  device.registry.setEnabled("cap_files", true);
  device.registry.setVisible("cap_files", false);
  await assertSent(device);
});

test.run();
