// On the smallest chip, no call with default inputs is `Busy` while it runs alone.
import { test } from "uvu";
import * as assert from "uvu/assert";
import { assertHas } from "../support/fake-device";
import { C3 } from "./rig/boards";
import { boot, provision, switchOffAll } from "./rig/device";
import { report } from "./rig/figures";
import { CALLS, documentAt } from "./rig/ordinary-calls";
import { http, https, serve, trusting } from "./rig/servers";

test.after.each(switchOffAll);

for (const urlOf of [http, https]) {
  for (const isGzipped of [false, true]) {
    test(`every tool and mode works over ${urlOf.name}, ${isGzipped ? "gzipped" : "plain"}, with a secret stored`, async () => {
      const flash = await provision(...trusting(), "--add-credential", "host=other.test secret=Zq7mK2x9Lp4RtvWd");
      const device = await boot({ board: C3, flash });
      serve(device, ({ target }) => documentAt(target, isGzipped));
      const { meters } = await device.measure(async () => {
        for (const [tool, path, input, expected] of CALLS) {
          const result = await device.call(tool, { url: urlOf(path), ...input });
          assertHas(result, { code: undefined }, `${tool} ${JSON.stringify(input)}`);
          assert.match(
            JSON.stringify(result),
            expected,
            `${JSON.stringify(input)}: ${JSON.stringify(result).slice(0, 400)}`,
          );
        }
      });
      report(`every tool and mode over ${urlOf.name}${isGzipped ? ", gzipped" : ""}`, meters);
    });
  }
}

test.run();
