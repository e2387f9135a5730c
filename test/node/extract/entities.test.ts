import { decodeHTML } from "entities";
import { readFileSync } from "node:fs";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { sourcePath } from "../../../simulator/engines/sources";
import { emitted, MODES } from "../../modules/extract/markup/support";

const NAMES = readFileSync(sourcePath("core/markup/markup-entity-table.c"), "utf8").match(/\w+(?=[;:][^\n])/g);
/** Spaces of a fixed width are read as plain ones, and two signs are struck through with a slanted stroke. */
const OURS = { nbsp: " ", ensp: " ", emsp: " ", thinsp: " ", nGt: "≫\u0338", nLt: "≪\u0338" };

test("every named character reference is decoded as another decoder has it", () => {
  assert.is(NAMES.length, 2125);
  const lines = emitted(MODES.text, [`<pre>${NAMES.map((name) => `(&${name};)`).join("")}`]).join("");
  assert.is(lines, NAMES.map((name) => `(${OURS[name] ?? decodeHTML(`&${name};`)})`).join(""));
});

test("with no semicolon too, they are decoded as that decoder has it", () => {
  const text = NAMES.map((name) => `(&${name})`).join("");
  assert.is(emitted(MODES.text, [`<pre>${text}`]).join(""), decodeHTML(text).replaceAll("\xa0", " "));
});

test.run();
