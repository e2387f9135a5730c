// Filters on the chip's own heaps and stacks.
import { gzipSync } from "node:zlib";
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

const RECORDS = '[{"k":{"n":1.50},"s":"É","t":"2024-02-29"},{"k":{"n":1.5e0},"s":"é","t":"2024-03-01"}]';
/** Each goes far down the stack in its own way. */
const STACK_CASES = [
  [{ jq: ".[0].s | ascii_downcase" }, ["É", "É"]],
  [{ jq: "group_by(.k) | map(length)" }, [[2], [2]]],
  [{ jq: "map(.k) | unique | tojson | fromjson" }, [[{ n: 1.5 }], [{ n: 1.5 }]]],
  [{ jq: '.[0] | .s as $s | .s | test("(?:[\\($s)\\\\w]|x\\\\b){1}"; "i")' }, [true, true]],
  [{ jq: '.[0].t | strptime("%F") | strftime("%a")' }, ["Thu", "Thu"]],
  [{ jq: ".[0] | [.k.n * 1.1, .s] | @csv" }, ['1.6500000000000001,"É"', '1.6500000000000001,"É"']],
  [{ jq: "[.[] | del(.k.n, .s, .t)][0]" }, [{ k: {} }, { k: {} }]],
  [{ jq: "map([{k}, .] | sort_by(.k, .t) | unique_by([{a: .k}]) | length) | add" }, [2, 2]],
  [{ jq: 'map(.s | test("^[\\\\w]+\\\\b"; "i")) | all' }, [true, true]],
  [{ mode: "outline" }, /first of 2 documents/],
];

for (const board of BOARDS) {
  test(`on ${board.name}, filters fit the stack under TLS, gzip and the masks of a stored secret`, async () => {
    const flash = await provision(...trusting(), "--add-credential", "host=other.test secret=Zq7mK2x9Lp4Rtv8W");
    const device = await boot({ board, flash });
    serve(device, () => reply(gzipSync(`${RECORDS}\n${RECORDS}`), { ...JSON_TYPE, "Content-Encoding": "gzip" }));
    const { meters } = await device.measure(async () => {
      for (const [input, body] of STACK_CASES) {
        assertHas(await device.call("web_fetch", { url: https(), ...input }), { body }, input.jq);
      }
    });
    report(`filters under TLS, gzip and masks, on ${board.name}`, meters);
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

test("a filter that computes without end does not meet the watchdog, however long its deadline", async () => {
  const device = await serving(BOARDS[0], 0);
  const result = await device.call("web_fetch", { url: http(), jq: "last(range(1e9))", timeout_ms: 120_000 });
  assertHas(result, { code: "ExtractionFailed", error: /too many steps/ });
});

test.run();
