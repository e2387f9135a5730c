// Filters on the chip's own heaps and stacks.
import { test } from "uvu";
import { reply } from "../support/bytes";
import { assertHas } from "../support/fake-device";
import { deepFilters, LONG_LIST_CASES, longList } from "../support/jq-cases";
import { BOARDS } from "./rig/boards";
import { boot, provision, switchOffAll } from "./rig/device";
import { measured, report } from "./rig/figures";
import { http, https, serve, trusting } from "./rig/servers";

const JSON_TYPE = { "Content-Type": "application/json" };

test.after.each(switchOffAll);

async function serving(board, document) {
  const device = await boot({ board, flash: await provision(...trusting()) });
  serve(device, () => reply(JSON.stringify(document), JSON_TYPE));
  return device;
}

for (const board of BOARDS) {
  test(`on ${board.name}, the deepest filters are answered or refused over https`, async () => {
    const device = await serving(board, { a: "é1" });
    const { meters } = await device.measure(async () => {
      for (const [jq, expected] of deepFilters()) {
        assertHas(await device.call("web_fetch", { url: https(), jq }), expected, jq);
      }
    });
    report(`the deepest filters, on ${board.name}`, meters);
  });
}

test("a 300 KB list is filtered, ranked and grouped", async () => {
  const list = longList(300_000);
  const device = await serving(BOARDS[0], list);
  for (const [jq, answerFor] of LONG_LIST_CASES.filter(([jq]) => /^(\.\[\]|sort_by\(\.|group_by)/.test(jq))) {
    const result = await measured(jq, device, "web_fetch", { url: http(), jq, timeout_ms: 120_000 });
    assertHas(result, { body: answerFor(list) }, jq);
  }
});

test.run();
