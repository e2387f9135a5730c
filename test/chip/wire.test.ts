import { test } from "uvu";
import { assertHas } from "../support/fake-device";
import { WIRE_CASES } from "../support/wire-cases";
import { BOARDS } from "./rig/boards";
import { boot, switchOffAll } from "./rig/device";
import { http, serve } from "./rig/servers";

test.after(switchOffAll);

for (const board of BOARDS) {
  let booting;
  for (const { name, method, wire, closes, expect } of WIRE_CASES) {
    test(`on ${board.name}, ${name} is read as it is in memory`, async () => {
      const device = await (booting ??= boot({ board }));
      const sockets = [];
      serve(device, (_, socket) => void sockets.push(closes ? socket.end(wire) : (socket.write(wire), socket)));
      assertHas(await device.call("http_request", { url: http(), method }), expect);
      // The next case's server is another, so this one's connection must not be there to reuse.
      for (const socket of sockets) socket.destroy();
    });
  }
}

test.run();
