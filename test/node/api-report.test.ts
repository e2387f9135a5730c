import { readFileSync } from "node:fs";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { apiReport, REPORT_PATH } from "../api/report";

test("test/api/report.md is what the code gives", async () => {
  const advice = "The public API changed. If no user's program breaks, run `npm run api`.";
  assert.fixture(readFileSync(REPORT_PATH, "utf8"), await apiReport(), advice);
});

test.run();
