// An app's own objects may leave just the share that admission asks for. That has to be enough on the chip itself.
import { test } from "uvu";
import * as assert from "uvu/assert";
import { MOST_SHARE_BYTES, shareOf, SHORT_TEXT_BYTES, URL_GROWTH } from "../../modules/base/memory/shares";
import { reply } from "../support/bytes";
import { HOST, toolCases } from "../support/extremes";
import { boot, provision, switchOffAll } from "./rig/device";
import { http, serve } from "./rig/servers";

/** What the console and a call hold by the time that its share is asked for. */
const STARTING_BYTES = 1280;
/** Of the largest input. The longest URL is just under three quarters, or a quarter if it has to be escaped. */
const SIZES = [1, 0.74, 0.24];
const headers = (count, value) => Object.fromEntries(Array.from({ length: count }, (_, at) => [`h${at}`, value]));
/** What grows as it is read, in ways that no schema tells. */
const AWKWARD_INPUTS = [
  ...[
    `${"😀".repeat(1100)}#`,
    " ".repeat(4400),
    `?${'"'.repeat(2900)}`,
    `${" ".repeat(500)}${"a".repeat(3000)}`,
    `é${"a".repeat(4500)}`,
    "A.%2e/".repeat(700),
    "\\a".repeat(1900),
  ].map((path) => ({ url: http(`/${path}x`) })),
  { headers: headers(190, "v") },
  { headers: headers(120, "v".repeat(35)) },
  { headers: JSON.stringify({ a: "v".repeat(4000) }) },
  { response_headers: "N,".repeat(2900) },
];

test.after.each(switchOffAll);

/** Each of `calls` is a tool, an input and its share of chunks. */
async function runCrowded(callsFor) {
  const flash = await provision("--add-credential", `host=${HOST} secret=abcdefghijkl0123456789`);
  const device = await boot({ flash });
  serve(device, () => reply("<p>Words, <a href=/x>more</a>", { "Content-Type": "text/html" }));
  for (const [tool, input, share = MOST_SHARE_BYTES] of callsFor((await device.send({ command: "tools" })).tools)) {
    const label = `${tool} ${JSON.stringify(input).slice(0, 100)}, with ${share} bytes`;
    // The audit's latest entries grow, so the ballast is weighed again for each call.
    device.runScript(`
      const ballast = new ArrayBuffer(importNow("porthole/moddable/heap").Heap.freeBytes() - ${share + STARTING_BYTES});
      importNow("timer").set(() => ballast, 3000);`);
    await device.idle(100);
    const { code } = await device.call(tool, input).catch((error) => assert.unreachable(`${label}: ${error.message}`));
    assert.not.ok(code === "Busy" || code === "InternalError", `${label}: ${code}`);
    await device.idle(3000);
  }
}

test("the longest inputs run in a heap that has little more than their share free", () =>
  runCrowded((tools) => [
    ...toolCases(tools.filter(({ name }) => name === "http_request" || name === "web_fetch"))
      .filter((it) => it.grows)
      .flatMap(({ tool, label, make }) => (label.includes("url") ? SIZES : [1]).map((size) => [tool, make(size)])),
    ...AWKWARD_INPUTS.map((input) => ["http_request", { url: http(), ...input }]),
  ]));

test("so do inputs of middling length, whose share is smaller", () =>
  runCrowded(() =>
    ["http_request", "web_fetch"].flatMap((tool) =>
      [440, 800, 1200, 2400].flatMap((bytes) =>
        [
          { url: http(`/${" ".repeat(bytes)}x`) },
          { url: http(`/?${"😀".repeat(bytes / 4)}`) },
          { url: http(), headers: { a: "v".repeat(bytes) } },
          { url: http(), headers: headers(32, "v".repeat(bytes / 32)) },
          { url: http(), headers: JSON.stringify({ a: "v".repeat(bytes) }) },
        ].map((input) => {
          const size = Buffer.byteLength(JSON.stringify(input));
          const others = Buffer.byteLength(JSON.stringify(input.headers ?? ""));
          const textBytes = size > SHORT_TEXT_BYTES ? URL_GROWTH * (size - others) + others : size;
          return [tool, input, shareOf(tool === "web_fetch", textBytes).bytes];
        }),
      ),
    ),
  ));

test.run();
