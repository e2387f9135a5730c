// An app's own objects may leave just the share that admission asks for. That has to be enough on the chip itself.
import { test } from "uvu";
import * as assert from "uvu/assert";
import { SHARES } from "../../modules/base/memory/shares";
import { reply } from "../support/bytes";
import { HOST, STORED_FILE, toolCases } from "../support/extremes";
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

test("the longest inputs run in a heap that has little more than their share free", async () => {
  const flash = await provision("--add-credential", `host=${HOST} secret=abcdefghijkl0123456789`);
  const device = await boot({ flash });
  serve(device, () => reply("<p>Words, <a href=/x>more</a>", { "Content-Type": "text/html" }));
  await device.call("download", { url: http(), path: STORED_FILE });
  const { tools } = await device.send({ command: "tools" });
  // The audit's latest entries grow, so the ballast is weighed again for each call.
  const fillHeap = `
    const { Heap } = importNow("porthole/moddable/heap");
    const ballast = new ArrayBuffer(Heap.freeBytes() - ${SHARES.longRequest.bytes + STARTING_BYTES});
    importNow("timer").set(() => ballast, 3000);`;
  const extremes = toolCases(tools.filter(({ name }) => name === "http_request" || name === "web_fetch"))
    .filter((it) => it.grows)
    .flatMap(({ tool, label, make }) => (label.includes("url") ? SIZES : [1]).map((size) => [tool, make(size)]));
  const calls = [...extremes, ...AWKWARD_INPUTS.map((input) => ["http_request", { url: http(), ...input }])];
  for (const [tool, input] of calls) {
    const label = `${tool} ${JSON.stringify(input).slice(0, 100)}`;
    device.runScript(fillHeap);
    await device.idle(100);
    const { code } = await device.call(tool, input).catch((error) => assert.unreachable(`${label}: ${error.message}`));
    assert.not.ok(code === "Busy" || code === "InternalError", `${label}: ${code}`);
    await device.idle(3000);
  }
});

test.run();
