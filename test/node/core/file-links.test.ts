import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { runCli } from "../../support/cli";
import { assertHas } from "../../support/fake-device";
import { scratchFolder } from "../../support/loopback";

test("a link out of the root, or to Porthole's own files, is not listed, read or deleted through", async () => {
  const [device, outside] = [scratchFolder(), scratchFolder()];
  const flash = (path) => join(device, "flash", path);
  mkdirSync(flash(".porthole-own"), { recursive: true });
  for (const path of [join(outside, "x"), flash(".porthole-own/x"), flash("mine")]) writeFileSync(path, "kept");
  symlinkSync(outside, flash("out"));
  symlinkSync(flash(".porthole-own"), flash("own"));
  symlinkSync(join(outside, "x"), flash("file"));
  const call = async (tool, input) =>
    JSON.parse((await runCli(["call", tool, JSON.stringify(input), "--device", device])).stdout);
  assert.equal((await call("list_files", {})).files, [{ path: "mine", size: 4 }]);
  for (const path of ["out/x", "own/x", "file"]) {
    for (const tool of ["list_files", "read_file", "delete_file"])
      assertHas(await call(tool, { path }), { code: "PathOutOfScope" }, path);
    assert.is(readFileSync(flash(path), "utf8"), "kept");
  }
});

test.run();
