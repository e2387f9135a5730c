import { assertHas } from "../support/fake-device";
import { loopbackServer } from "../support/loopback";
import { WIRE_CASES } from "../support/wire-cases";
import { boot } from "./device";

/** Every wire case over a loopback socket, one after another on the same machine. */
export function declareWireCases(test, startEngine) {
  let booting;
  test.after(async () => (await booting)?.stop());

  for (const { name, method, wire, closes, expect } of WIRE_CASES) {
    test(`over a real socket, ${name} is read as it is in memory`, async () => {
      const device = await (booting ??= boot(startEngine));
      const server = await loopbackServer((_, socket) => void (closes ? socket.end(wire) : socket.write(wire)));
      try {
        assertHas(await device.request({ url: server.url(), method }), expect);
      } finally {
        server.close();
      }
    });
  }
}
