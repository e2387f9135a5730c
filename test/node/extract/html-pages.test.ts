import { test } from "uvu";
import * as assert from "uvu/assert";
import { emitted, MODES, split } from "../../modules/extract/markup/support";
import { readShared, skipped } from "../../support/engine";

const shared = (path) => new TextDecoder().decode(readShared(`html/${path}`));

if (!readShared("html/index.json")) skipped("reading real pages", "the reference data is absent");
else {
  for (const [name, { firstSentence }] of Object.entries(JSON.parse(shared("index.json")))) {
    test(`the article of ${name} has its opening sentence in the first 4,096 bytes, however it is split`, () => {
      const html = shared(`${name}/source.html`);
      const article = emitted(MODES.article, split(html, 1400)).join("");
      assert.match(Buffer.from(article).subarray(0, 4096).toString(), firstSentence);
      assert.is(emitted(MODES.article, split(html, 7)).join(""), article);
    });
  }
}

test.run();
