import { test } from "uvu";
import * as assert from "uvu/assert";
import { escapeDelete } from "../../../cli/port/lines";
import { assertHas } from "../../support/fake-device";
import { serialDevice } from "./serial-device";

const START = '{"command":"echo","text":"';
const resultsOf = async (pieces) => (await serialDevice().send(pieces)).results;
const byteByByte = (text) => [...Buffer.from(text)].map((it) => Buffer.of(it));

for (const [name, key] of [
  ["BS", "\b"],
  ["DEL", "\x7f"],
]) {
  test(`a typed ${name} removes one whole character, however its bytes came`, async () => {
    const line = `${START}aé日😀${key.repeat(2)}x${key}b"}\r`;
    assert.equal(await resultsOf(line), [{ text: "aéb" }]);
    assert.equal(await resultsOf(byteByByte(line)), [{ text: "aéb" }]);
  });

  test(`${name} does nothing on an empty line, and a line that is erased whole gets no answer`, async () => {
    assert.equal(await resultsOf(`${key}ab${key.repeat(5)}\r${key}${START}"}\r`), [{ text: "" }]);
  });

  test(`${name} edits pasted text, and works when a busy device reads several keys at once`, async () => {
    assert.equal(await resultsOf([`${START}ab`, key, '"}\r']), [{ text: "a" }]);
    assert.equal(await resultsOf([...START, `ab${key}c"}\r`]), [{ text: "ac" }]);
  });
}

test("backspace crosses the blocks of a long line, and leaves one that is too long refused", async () => {
  const line = (count) => `${START}${"日".repeat(count)}${"\b".repeat(count - 1)}"}\n`;
  assert.equal((await serialDevice().send([line(1000)], 1000)).results, [{ text: "日" }]);
  const { send } = serialDevice({
    ports: { limits: { ...serialDevice().device.porthole.ports.limits, inputBytes: 512 } },
  });
  assertHas((await send([line(200)])).results[0], { code: "InvalidInput", error: /512 bytes/ });
});

test("a DEL that a program sends inside a string stays, also after a line that was typed", async () => {
  const text = "a\x7fbI\x7fI".repeat(100);
  const line = `${START}${text}"}\n`;
  assert.equal(await resultsOf([...`${START}"}\r`, line]), [{ text: "" }, { text }]);
  assert.equal(await resultsOf([line[0], line.slice(1, -1), "\n"]), [{ text }]);
});

test("a DEL that --port sends stays, even on a link that passes a byte at a time", async () => {
  assert.equal(await resultsOf(escapeDelete(`${START}a\x7fb"}\n`)), [{ text: "a\x7fb" }]);
});

test.run();
