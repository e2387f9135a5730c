// The power fails before and halfway through each write and erase, and real littlefs and NVS boot on what is left.
import { test } from "uvu";
import * as assert from "uvu/assert";
import { patternBytes, reply, sameBytes, textOf } from "../support/bytes";
import { assertHas } from "../support/fake-device";
import { boot, switchOffAll } from "./rig/device";
import { readStored } from "./rig/files";
import { http, serve } from "./rig/servers";

const FILES = { "/old": patternBytes(700).reverse(), "/new": patternBytes(4500) };

/** Each cut has to boot and join Wi-Fi. `check` says whether it then has the "old" state or the "new". */
async function assertOldThenNew(what, cuts, check) {
  const states: string[] = [];
  for (const { when, flash } of cuts) {
    const device = await boot({ flash });
    states.push((await check(device, when)) ?? `damaged ${when}`);
    device.switchOff();
  }
  assert.match(states.join(" "), /^(old )+(new ?)*$/, states.join(" "));
  console.log(`figure: ${what}: ${states.length} power cuts`);
}

test.after.each(switchOffAll);

test("a cut in a save leaves the old file or the new, and the next save works", async () => {
  function save(device, name) {
    serve(device, ({ target }) => reply(FILES[target]));
    return device.call("http_request", { url: http(name), save_path: "a/file" });
  }
  const first = await boot();
  await save(first, "/old");
  const cuts = await first.flash.powerCutsIn(() => save(first, "/new"));
  assert.ok(sameBytes(await readStored(first, "a/file"), FILES["/new"]));

  await assertOldThenNew("a save over a file", cuts, async (device, when) => {
    const found = await readStored(device, "a/file");
    assertHas(await save(device, "/old"), { saved_bytes: FILES["/old"].length }, when);
    return ["old", "new"].find((state) => sameBytes(found, FILES[`/${state}`]));
  });
});

test("a cut in an append leaves the old content or the new, and the next append works", async () => {
  const append = (device, content) => device.call("write_file", { path: "a/note", content, append: true });
  const old = "An old line.\n".repeat(50);
  const contents = { old, new: `${old}A new line.\n` };
  const first = await boot();
  await append(first, old);
  const cuts = await first.flash.powerCutsIn(() => append(first, "A new line.\n"));
  assert.is(textOf(await readStored(first, "a/note")), contents.new);

  await assertOldThenNew("an append", cuts, async (device, when) => {
    const found = textOf(await readStored(device, "a/note"));
    assertHas(await append(device, "."), { size: found.length + 1 }, when);
    return Object.keys(contents).find((state) => found === contents[state]);
  });
});

test("a cut in a change of the allowlist leaves the old list or the new, and the other keys", async () => {
  const listOf = (round) => Array.from({ length: 12 }, (_, at) => `host-${at}.round-${round}.test`).join(",");
  const first = await boot();
  const set = (round) => first.send({ command: "allowlist", set: listOf(round) });
  await set(0);

  // Until NVS has filled its pages and has to move what is alive out of one: the change with the most to lose.
  let hasErased = false;
  for (let round = 1; !hasErased; round++) {
    const { result: cuts, meters } = await first.measure(() => first.flash.powerCutsIn(() => set(round)));
    hasErased = meters.flashErases > 0;
    if (round > 1 && !hasErased) continue;
    await assertOldThenNew(`an NVS change${hasErased ? " that frees a page" : ""}`, cuts, async (device, when) => {
      const { list } = await device.send({ command: "allowlist" });
      assertHas(await device.send({ command: "allowlist", set: "next.test" }), { list: "next.test" }, when);
      return { [listOf(round - 1)]: "old", [listOf(round)]: "new" }[list];
    });
  }
});

test.run();
