import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { sourcePath } from "../../simulator/engines/sources";

const HEADER = "enum { XS_NO_CODE = 0, XS_CODE_CODE_ARCHIVE_1, XS_CODE_CODE_ARCHIVE_2, XS_CODE_CODE_ARCHIVE_4 };";

/** One module, in the form that the linker writes. */
const linked = ({ path = "porthole/a", hasRun = true, code, starts }) =>
  [
    `static const txU1 gxCode7[${code.length}];`,
    `static const txU1 gxCode7[${code.length}] = {\n\t${code.map((byte) => `0x${byte.toString(16)}`).join(", ")}\n};`,
    `{ NULL, NULL, 0, (txS1*)gxCode7, ${code.length}, NULL, 0, "${path}" },`,
    `{.ID = 9, .flag = 0x87, .kind = XS_KEY_X_KIND}, .value = { .key = { "${path}", 0x1 } }`,
    hasRun ? "{.kind = XS_MODULE_KIND}, .value = { .module = { NULL, 9 } }" : "",
    ...starts.map((start) => `(txByte*)(&gxCode7[${start}])`),
  ].join("\n");

function trim(source) {
  const folder = fs.mkdtempSync(join(tmpdir(), "porthole-trim-"));
  const [file, header] = [join(folder, "mc.xs.c"), join(folder, "xsCommon.h")];
  fs.writeFileSync(file, source);
  fs.writeFileSync(header, HEADER);
  const script = sourcePath("hosts/moddable/trim-bytecode/trim-bytecode.mjs");
  const { status, stderr } = spawnSync(process.execPath, [script, file, header], { encoding: "utf8" });
  const output = fs.readFileSync(file, "utf8");
  fs.rmSync(folder, { recursive: true });
  return { status, stderr, output, starts: Array.from(output.matchAll(/&gxCode7\[(\d+)/g), ([, at]) => Number(at)) };
}

test("only the functions in use stay, and one inside another moves with it", () => {
  const code = [90, 1, 5, 10, 1, 1, 11, 12, 1, 1, 91, 2, 1, 0, 13, 3, 1, 0, 0, 0, 14, 92];
  const { output, starts } = trim(linked({ code, starts: [14, 3, 6, 3, 20] }));
  assert.match(output, "gxCode7[7];\nstatic const txU1 gxCode7[7] = {10,1,1,11,12,13,14};");
  assert.match(output, '{ NULL, NULL, 0, NULL, 0, NULL, 0, "porthole/a" }');
  assert.equal(starts, [5, 0, 3, 0, 6]);
  assert.is(trim(output).output, output);
});

test("a length that also reads as a shorter one keeps the whole function", () => {
  const { output } = trim(linked({ code: [2, 1, 1, ...Array(257).fill(10), 90], starts: [3] }));
  assert.match(output, "gxCode7[257];");
});

test("a module with no functions leaves no array", () => {
  const { status, output } = trim(linked({ code: [90, 91], starts: [] }));
  assert.is(status, 0);
  assert.not.match(output, "gxCode7");
});

test("an app's own module, and one that has not run yet, stay whole", () => {
  for (const module of [{ path: "main" }, { hasRun: false }]) {
    const source = linked({ ...module, code: [90, 91], starts: [] });
    const { status, output } = trim(source);
    assert.equal([status, output], [0, source]);
  }
});

test("a function with no length stops the build", () => {
  const { status, stderr } = trim(linked({ code: [90, 91, 92], starts: [2] }));
  assert.is(status, 1);
  assert.match(stderr, "has a function with no length");
});

test.run();
