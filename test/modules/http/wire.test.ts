import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { MAX_LINE_BYTES, ResponseParser } from "../../../modules/net/http/response-parser";
import { bytesOf, chunk, CHUNKED_HEAD, concatAll, sameBytes, textOf } from "../../support/bytes";
import { assertHas, fakeDevice } from "../../support/fake-device";
import { parseReads } from "../../support/stages";
import { WIRE_CASES } from "../../support/wire-cases";

/** In a long case only filler lies between these many bytes at each end, and XS, being slow, leaves it to Node. */
const EDGE_BYTES = 60;

function parse(pieces, { method = "GET", closes = false } = {}) {
  let body, status;
  const parser = new ResponseParser(method, { lineBytes: MAX_LINE_BYTES }, (head) => !!(status = head.status));
  try {
    body = parseReads(parser, pieces);
    if (closes) parser.end();
  } catch (error) {
    return { error: error.message };
  }
  return { status, body: concatAll(body), done: parser.done };
}

const outcome = (pieces, options) => {
  const { body, ...rest } = parse(pieces, options);
  return JSON.stringify({ ...rest, body: body && textOf(body) });
};

for (const wireCase of WIRE_CASES) {
  const { name, method, closes, expect } = wireCase;
  const wire = bytesOf(wireCase.wire);

  test(`${name} gives the right result, and releases everything`, async () => {
    const device = fakeDevice({ serve: (_, peer) => (peer.send(wire), closes && peer.end()) });
    assertHas(await device.request({ method }), expect);
    assert.is(device.clock.time, 0, "it finishes without waiting");
    device.assertReleased();
  });

  test(`${name} reads the same byte by byte and split at any position`, () => {
    const whole = outcome([wire], wireCase);
    const single = Array.from(wire, (byte) => Uint8Array.of(byte));
    assert.is(outcome(single, wireCase), whole);
    const everywhere = typeof process === "object" && process.versions?.node;
    for (let at = 1; at < wire.length; at++) {
      if (!everywhere && wire.length > 1024 && at > EDGE_BYTES && at < wire.length - EDGE_BYTES) continue;
      assert.is(outcome([wire.subarray(0, at), wire.subarray(at)], wireCase), whole, `split at ${at}`);
    }
  });
}

test("any body comes back from any chunking, however the reads fall", () => {
  const chunks = fc.array(fc.uint8Array({ minLength: 1, maxLength: 40 }), { maxLength: 6 });
  const property = fc.property(chunks, fc.integer({ min: 1, max: 50 }), (parts, readSize) => {
    const wire = concatAll([CHUNKED_HEAD, ...parts.map(chunk), "0\r\n\r\n"]);
    const reads = [];
    for (let at = 0; at < wire.length; at += readSize) reads.push(wire.subarray(at, at + readSize));
    const { body, done } = parse(reads);
    return done && sameBytes(body, concatAll(parts));
  });
  fc.assert(property, { seed: 1, numRuns: 100 });
});

test("a response that is cut anywhere before its end is never whole", () => {
  for (const text of ["HTTP/1.1 200 OK\r\nContent-Length: 3\r\n\r\nabc", `${CHUNKED_HEAD}3\r\nabc\r\n0\r\n`]) {
    const wire = bytesOf(text);
    for (let at = 0; at < wire.length; at++) assert.is(parse([wire.subarray(0, at)], { closes: true }).done, false);
  }
});

test.run();
