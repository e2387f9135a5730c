// The builtins' heaviest work, on a core with no instructions for doubles.
import { test } from "uvu";
import * as assert from "uvu/assert";
import { reply } from "../support/bytes";
import { assertHas } from "../support/fake-device";
import { BOARDS } from "./rig/boards";
import { boot, provision, switchOffAll } from "./rig/device";
import { report } from "./rig/figures";
import { http, serve, trusting } from "./rig/servers";

const MAX_TURN_INSTRUCTIONS = 8e6;
const TOO_MUCH = { error: /too many steps/ };
const list = (length, item) => Array.from({ length }, (_, at) => item(at));
/** The filters are short, so that the turn which compiles one is not the longest. */
const CASES = [
  ['test("^(a+)+b")', `"${"a".repeat(40)}"`, TOO_MUCH],
  ['test("[x\\\\w]+\\\\d"; "i")', `"${"ḁ".repeat(2000)}"`, TOO_MUCH],
  ['contains(.[:4000] + "b")', `"${"a".repeat(8000)}"`, TOO_MUCH],
  [". - .[1:]", `[${list(500, (at) => at)}]`, { body: [0] }],
  ["contains(reverse)", `[${list(300, (at) => at / 8)}]`, { body: true }],
  ['map(1e-300 / .) | join(",") | .[:7]', `[${list(300, (at) => at + 1)}]`, { body: "1e-300," }],
  ["map(sin + tan) | length", `[${list(500, (at) => `${at}e300`)}]`, { body: 500 }],
  ["max > 0", `[${list(200, (at) => `${at + 1}.${"7".repeat(240)}e-300`)}]`, { body: true }],
  ["@uri | length", `"${"é<".repeat(900)}"`, { body: 8100 }],
  ["map(todate) | last", `[${list(300, (at) => at * 1e8)}]`, { body: "2917-06-29T19:33:20Z" }],
] as const;

test.after.each(switchOffAll);

test("no builtin holds the app for long", async () => {
  const device = await boot({ board: BOARDS[0], flash: await provision(...trusting()) });
  let document = "";
  serve(device, () => reply(document, { "Content-Type": "application/json" }));
  for (const [filter, text, expected] of CASES) {
    document = text;
    const input = { url: http(), jq: filter, timeout_ms: 120_000 };
    const { result, meters } = await device.measure(() => device.call("web_fetch", input));
    report(filter, meters);
    assertHas(result, expected, filter);
    assert.ok(meters.longestTurn < MAX_TURN_INSTRUCTIONS, `${filter} had a turn of ${meters.longestTurn}`);
  }
});

test.run();
