import * as assert from "uvu/assert";
import { assertHas } from "../../support/fake-device";
import { serving } from "./support";

export const hex = (digits) => Uint8Array.from(digits.match(/../g), (pair) => parseInt(pair, 16));
export const typed = (charset, type = "text/html") => ({ "Content-Type": `${type}; charset=${charset}` });

/** A sample is a label, bytes in hex, and their text. */
export function declareSampleChecks(test, samples, ports = {}) {
  const device = (body, headers, size = 4096) => serving(body, headers, { size, ports });

  test("each charset is decoded by both tools, however the reply is split", async () => {
    for (const [charset, digits, body] of samples) {
      for (const size of [1, 4096]) {
        const served = device(hex(digits), typed(charset, "text/plain"), size);
        assertHas(await served.fetch(), { body, hint: undefined }, charset);
        assertHas(await served.request(), { body, hint: undefined }, charset);
        served.assertReleased();
      }
    }
  });

  test("http_request's pages join in each charset", async () => {
    for (const [charset, digits, text] of samples) {
      const served = device(hex(digits.repeat(3)), typed(charset, "text/plain"));
      let joined = "";
      for (let offset = 0; offset !== undefined;) {
        const page = await served.request({ offset, max_body_bytes: 5 });
        joined += page.body;
        offset = page.next_offset;
      }
      assert.is(joined, text.repeat(3), charset);
    }
  });
}
