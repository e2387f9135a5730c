import { test } from "uvu";
import * as assert from "uvu/assert";
import { Codec } from "../../../modules/base/text/codec";
import { concat } from "../../support/bytes";

test("decode reads a stretch of a view, with its NULs and its byte order mark", () => {
  const bytes = concat(Uint8Array.of(0xff), "x\ufeffa\0é😀", Uint8Array.of(0xff)).subarray(1);
  assert.is(Codec.decode(bytes, 1, 12), "\ufeffa\0é😀");
  assert.is(Codec.decode(bytes, 4, 4), "");
  for (const to of [7, 11, 13]) assert.is(Codec.decode(bytes, 1, to), undefined, `up to ${to}`);
});

test("put writes all of a text or none", () => {
  const text = `\0é${"\ud83d"}${String.fromCharCode(0xde00)}`;
  const target = new Uint8Array(9).fill(1);
  assert.is(Codec.put(target, 3, text), -1);
  assert.equal([...target], Array(9).fill(1));
  assert.is(Codec.put(target, 2, text), 9);
  assert.equal([...target], [1, 1, 0, 0xc3, 0xa9, 0xf0, 0x9f, 0x98, 0x80]);
  assert.is(Codec.put(target, 9, ""), 9);
});

test.run();
