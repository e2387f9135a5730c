import { readFileSync } from "node:fs";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { apiPages } from "../api/report";

test("test/api/report.md and docs/api.md are what the code gives", async () => {
  const advice = "The public API or its comments changed. If no user's program breaks, run `npm run api`.";
  for (const [path, text] of Object.entries(await apiPages())) assert.fixture(readFileSync(path, "utf8"), text, advice);
});

test.run();
