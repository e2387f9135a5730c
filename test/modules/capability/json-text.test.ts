import { test } from "uvu";
import * as assert from "uvu/assert";
import { JsonBytes } from "../../../modules/base/json/values";
import { Budget } from "../../../modules/base/memory/budget";
import { ByteBuffer } from "../../../modules/base/memory/buffer";
import { buildJsonText } from "../../../modules/base/memory/heap";

/** On a heap that takes five values. */
function textOf(json) {
  const buffer = new ByteBuffer(new Budget().lease());
  buffer.writeText(json);
  const ports = { heap: {}, bodyCeiling: () => 10_000, limits: { inputValues: 2 } };
  return buildJsonText(ports, { body: new JsonBytes(buffer, 10), truncated: false });
}

test("a page given as text is cut between items, to the values that the app could parse", () => {
  for (const [json, kept, count] of [
    ["[1,22,333,4,55,6,7]", "[1,22,333,4,55]", 5],
    ['[["a"],["b"],["c"]]', '[["a"],["b"]]', 2],
    ['{"a":true,"b":"x","c":null}', '{"a":true,"b":"x"}', 2],
    ["[[1,2,3,4,5,6],7]", "[[1,2,3,4,5,6]]", 1],
  ]) {
    assert.is(textOf(json), `{"body":${kept},"truncated":true,"next_offset":${10 + count}}`);
  }
});

test("a page that fits, and a lone value, stay as they are", () => {
  for (const json of ["[1,2,3,4,5]", "[]", "7"]) assert.is(textOf(json), `{"body":${json},"truncated":false}`);
});

test.run();
