import { readFileSync } from "node:fs";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { openai } from "../../modules/providers/index";
import { fullRegistry, REFERENCE_PATH, toolReference } from "../support/tool-reference";

test("docs/tools.md is what the schemas give", async () => {
  assert.fixture(readFileSync(REFERENCE_PATH, "utf8"), await toolReference(), "Run `npm run docs:tools`.");
});

// Every request to a model pays for them. At the 4.37 bytes that a token of them has, this is 1,609 tokens of o200k_base.
test("the tools' definitions stay within 7,030 bytes", () => {
  const bytes = Buffer.byteLength(JSON.stringify(openai.shape.list(fullRegistry().tools())));
  assert.ok(bytes <= 7030, `${bytes} bytes`);
});

test.run();
