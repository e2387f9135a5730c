import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { replaceEach } from "../../../modules/base/text/replace";

const PATTERNS = ["%[0-7][0-9a-f]", "[^!-~]{1,16}", "/\\.?(?=/)", ";[^/]*?(?=/|$)"];
const run = fc.tuple(fc.constantFrom("a", "%", "%41", "/", "/.", ";", "é", "😀"), fc.constantFrom(1, 1, 2, 7, 70));
const texts = fc.array(run, { maxLength: 30, size: "max" }).map((runs) => runs.map(([it, n]) => it.repeat(n)).join(""));

test("replacing in windows gives what replacing in the whole text does", () => {
  const mark = (match) => `<${match}>`;
  const agrees = (text, pattern) =>
    assert.is(replaceEach(text, new RegExp(pattern, "u"), mark), text.replace(new RegExp(pattern, "gu"), mark));
  fc.assert(fc.property(texts, fc.constantFrom(...PATTERNS), agrees), { seed: 1, numRuns: 200 });
});

test.run();
