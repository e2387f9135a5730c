// The firmware's everyday work, from an image that `porthole nvs set` wrote.
import { test } from "uvu";
import * as assert from "uvu/assert";
import { patternBytes, reply, sameBytes } from "../support/bytes";
import { assertHas } from "../support/fake-device";
import { BOARDS } from "./rig/boards";
import { boot, provision, switchOffAll } from "./rig/device";
import { measured } from "./rig/figures";
import { readStored } from "./rig/files";
import { http, https, serve, trusting } from "./rig/servers";

const KILOBYTE = "x".repeat(1024);

test.after.each(switchOffAll);

for (const board of BOARDS) {
  async function start(answer) {
    const device = await boot({ board, flash: await provision(...trusting()) });
    const request = (what, input) => measured(`${what}, on ${board.name}`, device, "http_request", input);
    return { device, requests: serve(device, answer), request };
  }

  test(`on ${board.name}, an allowed call is answered, and the next one uses its connection`, async () => {
    const { device, requests, request } = await start(() => reply(KILOBYTE));
    assertHas(await request("1 KB over http", { url: http("/first") }), { status: 200, body: KILOBYTE });
    assertHas(await request("the same, reused connection", { url: http("/next") }), { status: 200, body: KILOBYTE });
    assert.equal(
      requests.map(({ target }) => target),
      ["/first", "/next"],
    );
    assert.is(device.network.dialled.length, 1);
  });

  test(`on ${board.name}, an unlisted host and a listed one with a private address are not dialled`, async () => {
    const { device, request } = await start(() => reply("secret"));
    device.network.names.set("inside.example.test", "10.0.0.7");
    assertHas(await request("a refused call", { url: "http://unlisted.test/" }), { code: "DomainNotAllowed" });
    assertHas(await device.call("http_request", { url: "http://inside.example.test/" }), { error: /10\.0\.0\.7/ });
    assert.equal(device.network.dialled, []);
  });

  test(`on ${board.name}, an https call is answered`, async () => {
    const { request } = await start(() => reply(KILOBYTE));
    assertHas(await request("1 KB over https", { url: https() }), { status: 200, body: KILOBYTE });
  });

  test(`on ${board.name}, a saved file is whole after a restart`, async () => {
    const file = patternBytes(100_000);
    const { device, request } = await start(() => reply(file));
    assertHas(await request("100 KB saved", { url: http(), save_path: "a/b.bin" }), { saved_bytes: file.length });
    device.switchOff();
    assert.ok(sameBytes(await readStored(await boot({ board, flash: device.flash }), "a/b.bin"), file));
  });
}

test.run();
