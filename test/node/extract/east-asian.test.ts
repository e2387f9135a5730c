import { test } from "uvu";
import * as assert from "uvu/assert";
import { charsets } from "../../../hosts/node/charsets";
import { toUtf8 } from "../../../modules/base/text/charset";
import { declareSampleChecks, hex, typed } from "../../modules/web-fetch/charset-samples";
import { serving } from "../../modules/web-fetch/support";
import { concat, textOf } from "../../support/bytes";
import { assertHas } from "../../support/fake-device";

const SAMPLES = [
  ["Shift_JIS", "955c8ea6b1", "表示ｱ"],
  ["euc-jp", "c6fccbdc8eb18fb0a1", "日本ｱ丂"],
  ["gb2312", "d6d0cec4808130813095328236", "中文€\x80𠀀"],
  ["big5", "a4a4a4e58745", "中文𧉧"],
  ["ks_c_5601-1987", "c7d1b1db8141", "한글갂"],
];

declareSampleChecks(test, SAMPLES, { charsets });

test("a stray lead byte does not swallow the markup after it", async () => {
  const result = await serving(concat("<p>a", hex("93"), "<p>b"), typed("shift_jis"), { ports: { charsets } }).fetch();
  assertHas(result, { body: "a\ufffd\n\nb", hint: /not valid shift_jis/ });
});

test("every pair of bytes that Node reads as an ideograph or a syllable is read the same", () => {
  for (const name of ["shift_jis", "euc-jp", "gbk", "big5", "euc-kr"]) {
    const [decoder, charset] = [new TextDecoder(name), charsets(name)];
    const wrong = [];
    let count = 0;
    for (let pair = 0x8140; pair <= 0xfcfe; pair++) {
      const bytes = Uint8Array.of(pair >> 8, pair);
      const expected = decoder.decode(bytes);
      if (!/^[\u3041-\ud7a3]$/.test(expected)) continue;
      count++;
      const target = new Uint8Array(16);
      if (textOf(target.subarray(0, toUtf8(bytes, charset, target, true).written)) !== expected)
        wrong.push(pair.toString(16));
    }
    assert.equal([name, wrong, count > 6000], [name, [], true]);
  }
});

test.run();
