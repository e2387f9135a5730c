// Jobs that a model has every day, each in one call.
import { test } from "uvu";
import * as assert from "uvu/assert";
import { reply, textOf } from "../support/bytes";
import { calendar, DENTIST } from "../support/calendar";
import { assertHas } from "../support/fake-device";
import { boot, switchOffAll } from "./rig/device";
import { measured } from "./rig/figures";
import { readStored } from "./rig/files";
import { http, serve } from "./rig/servers";

test.after.each(switchOffAll);

test("one event is found in a calendar of 120 KB, and a word in a page", async () => {
  const device = await boot();
  const text = calendar();
  const page = `${"<p>Hay, and more hay.".repeat(900)}<p>A <b>NÄDEL</b>`;
  serve(device, ({ target }) =>
    target === "/page"
      ? reply(page, { "Content-Type": "text/html" })
      : reply(text, { "Content-Type": "text/calendar" }),
  );
  const result = await measured("find in a calendar", device, "web_fetch", { url: http(), find: "dentist" });
  assertHas(result, { body: `[offset ${text.indexOf(DENTIST)}]\n${DENTIST}`, truncated: false });
  assertHas(await device.call("web_fetch", { url: http("/page"), find: "nädel" }), {
    body: /^\[offset \d+\]\n(Hay, and more hay\.\n\n){4}A \*\*NÄDEL\*\*$/,
  });
});

test("a line is added to a note, up to the longest", async () => {
  const device = await boot();
  const append = (path, content) => device.call("write_file", { path, content, append: true });
  await append("notes/today.md", "Water the ferns.\n");
  assertHas(await append("notes/today.md", "Dentist at nine.\n"), { path: "notes/today.md", size: 34 });
  assert.is(textOf(await readStored(device, "notes/today.md")), "Water the ferns.\nDentist at nine.\n");

  serve(device, () => reply("x".repeat(65_530)));
  await device.call("http_request", { url: http(), save_path: "long" });
  const input = { path: "long", content: "last.\n", append: true };
  assertHas(await measured("an append to the longest note", device, "write_file", input), { size: 65_536 });
});

test.run();
