import { readFileSync } from "node:fs";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { REFERENCE_PATH, toolReference } from "../support/tool-reference";

test("docs/tools.md is what the schemas give", async () => {
  assert.fixture(readFileSync(REFERENCE_PATH, "utf8"), await toolReference(), "Run `npm run docs:tools`.");
});

test.run();
