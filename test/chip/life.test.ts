// One board and one flash, from the first release to a restore, with only the tools that its owner has.
import { test } from "uvu";
import * as assert from "uvu/assert";
import { reply } from "../support/bytes";
import { assertHas } from "../support/fake-device";
import { findingsIn } from "../support/findings";
import { newFleet } from "../support/fleet";
import { keysIn, noise } from "../support/stored";
import { Cable } from "./rig/cable";
import { HOST, switchOffAll, switchOn } from "./rig/device";
import { assertHolds } from "./rig/files";
import { giveWifi } from "./rig/improv";
import { http, https, serve, trusting } from "./rig/servers";
import { upgradedFromLayout1 } from "./rig/upgrade";

const FILES = {
  "notes.txt": Buffer.from("Water the ferns on Friday. Café at 9.\n"),
  "photos/door.jpg": noise(100_000),
  "photos/2026/empty.bin": Buffer.alloc(0),
  "zeros and ones.bin": Buffer.concat([Buffer.alloc(5000), Buffer.alloc(5000, 0xff)]),
};
const SECRET = "made-up-key-of-the-board";
const NEW_HOST = "docs.example.org";

let cable;

test.after.each(() => {
  cable?.unplug();
  switchOffAll();
});

const readAudit = async () => JSON.parse(await cable.succeed("audit", "--format=json"));

/** Its network is no longer stored, as on a board that has moved to another building. */
async function upgradedBoard(...options) {
  const flash = await upgradedFromLayout1(FILES, ...options);
  return flash.editKeys((image) => ["wifi_ssid", "wifi_password"].forEach((key) => image.remove("app", key)));
}

test("a board is upgraded, given Wi-Fi, checked, backed up, given signed settings, reset and restored", async () => {
  const fleet = await newFleet();
  const credential = ["--add-credential", `host=${HOST} secret=${SECRET}`];
  const flash = await upgradedBoard(...trusting(), ...credential, ...fleet.joining(http("/site.jws")));
  let bundle;
  const answer = ({ target }) => (target !== "/site.jws" ? reply("ok") : reply(bundle ?? "", {}, bundle ? 200 : 404));
  const fetchNewHost = () => device.call("http_request", { url: `http://${NEW_HOST}/` });

  // Flashed over layout 1.
  let device = await switchOn({ flash });
  cable = await Cable.to(device);
  serve(device, answer);
  assertHas((await device.send({ command: "status" })).storage, { ready: true });
  assert.equal(findingsIn((await cable.run(["check"])).stdout).failures, ["Wi-Fi"]);

  // Given Wi-Fi by Improv, and checked.
  await giveWifi(device);
  await assertHolds(device, FILES);
  assertHas(findingsIn(await cable.succeed("check", https())).lines, { "Wi-Fi": /^ok/, TLS: /^ok/, reply: /^ok.*200/ });
  await device.untilStatus((status) => status.fleet.state !== "waiting", 120_000);

  // Backed up.
  const backup = await cable.backUp();
  for (const [path, content] of Object.entries(FILES)) assert.is(backup.files[path], content.toString("hex"), path);
  const audit = await readAudit();
  const saves = audit.filter(({ tool }) => tool === "http_request").slice(0, Object.keys(FILES).length);
  assert.equal(
    saves.map(({ bytes }) => bytes),
    Object.values(FILES).map(({ length }) => length),
    "the first release's entries",
  );

  // Given signed settings.
  assertHas(await fetchNewHost(), { code: "DomainNotAllowed" });
  bundle = await fleet.sign(1, "--allow", `*.example.test,${NEW_HOST}`);
  assertHas(await device.send({ command: "fleet", sync: true }), { state: "applied", serial: 1 });
  assertHas(await fetchNewHost(), { status: 200 });

  // Reset.
  assert.match((await cable.run(["console"], { stdin: "reset confirm true\n" })).stdout, '"restarting":true');
  cable.plugInto((device = await device.restarted()));
  assert.equal([keysIn(device.flash.nvs), (await device.send({ command: "files" })).files], [{}, []]);
  for (const trace of [SECRET, FILES["notes.txt"]]) assert.not.ok(device.flash.image.includes(trace), `${trace}`);

  // Restored. With no bundle to fetch yet, a second backup shows exactly what was written.
  bundle = undefined;
  await cable.succeed("restore", backup.folder);
  assert.equal(keysIn(device.flash.nvs), backup.keys);
  cable.plugInto((device = await device.restarted()));
  assert.equal((await cable.backUp()).files, backup.files);
  assert.equal((await readAudit()).slice(0, audit.length), audit);

  // And at work again, with its network, root, credential, files and fleet.
  const requests = serve(device, answer);
  await device.untilOnline();
  assertHas(await device.call("http_request", { url: https() }), { status: 200 });
  assert.is(requests.at(-1).headers.authorization, `Bearer ${SECRET}`);
  await assertHolds(device, FILES);
  bundle = await fleet.sign(1, "--allow", `*.example.test,${NEW_HOST}`);
  assertHas(await device.send({ command: "fleet", sync: true }), { state: "applied", serial: 1 });
  assertHas(await fetchNewHost(), { status: 200 });
  await cable.succeed("check");
});

test.run();
