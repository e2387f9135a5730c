import { test } from "uvu";
import * as assert from "uvu/assert";
import { COUNT_BITS, Scan } from "../../../modules/base/text/scan";
import { concat, textOf } from "../../support/bytes";

/** A view that does not start where its buffer does, with a line feed and a bad byte just outside it. */
const view = (...parts) => concat("\n", ...parts, Uint8Array.of(0xff, 10)).subarray(1, -2);

test("find gives the first whole match from a place on, inside the view alone", () => {
  const bytes = view("aâ â€ â€");
  assert.equal(
    [0, 4, 5, 11, 15].map((from) => Scan.find(bytes, "â€", from)),
    [4, 4, 10, -1, -1],
  );
  assert.is(Scan.find(bytes, "\n", 0), -1);
  assert.is(Scan.find(bytes, "", 3), 3);
  assert.is(Scan.find(bytes.subarray(0, 8), "â€", 0), -1);
});

test("a line ends at a line feed or a carriage return", () => {
  assert.equal(
    [0, 2, 3, 5].map((from) => Scan.lineEnd(view("a\r\nb\nc"), from)),
    [1, 2, 4, -1],
  );
});

test("ASCII ends at the first high byte, wherever in a word that is", () => {
  for (let count = 0; count < 12; count++) {
    assert.is(Scan.asciiEnd(view("\0".repeat(count), "é and more"), 0), count);
    assert.is(Scan.asciiEnd(view("a".repeat(count)), 0), count);
  }
});

test("UTF-8 ends before an overlong form, a surrogate, a value past U+10FFFF or half a character", () => {
  const good = "aé\ufffd😀";
  assert.is(Scan.utf8End(view(good), 0), 10);
  const bad = [
    [0x80],
    [0xc1, 0xbf],
    [0xe0, 0x9f, 0xbf],
    [0xed, 0xa0, 0x80],
    [0xf4, 0x90, 0x80, 0x80],
    [0xf0, 0x90, 0x80],
  ];
  for (const bytes of bad) {
    for (const rest of ["", "a"]) assert.is(Scan.utf8End(view(good, Uint8Array.from(bytes), rest), 1), 10, `${bytes}`);
  }
});

test("two stretches are the same up to their first difference, or their count", () => {
  const same = (count) => Scan.sameLength(view("xabcd"), 1, count, view("yyabed"), 2);
  assert.equal([0, 1, 2, 4].map(same), [0, 1, 2, 2]);
});

test("copy moves a stretch, onto itself too, and refuses one that does not fit", () => {
  const bytes = view("abcde");
  Scan.copy(bytes, 0, 3, bytes, 2);
  assert.is(textOf(bytes), "ababc");
  assert.throws(
    () => Scan.copy(bytes, 0, 3, bytes, 3),
    (error) => error instanceof RangeError,
  );
});

test("widen writes whole characters, for as long as they fit", () => {
  const upperHalf = `é€${"?".repeat(126)}`;
  const widened = (room) => {
    const target = new Uint8Array(room);
    const counts = Scan.widen(view("a", Uint8Array.of(0x80, 0x81), "z"), upperHalf, target);
    return [counts % 2 ** COUNT_BITS, textOf(target.subarray(0, counts >> COUNT_BITS))];
  };
  assert.equal([0, 2, 5, 6, 9].map(widened), [
    [0, ""],
    [1, "a"],
    [2, "aé"],
    [3, "aé€"],
    [4, "aé€z"],
  ]);
});

test.run();
