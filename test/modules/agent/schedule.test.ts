import { test } from "uvu";
import * as assert from "uvu/assert";
import { lastDue } from "../../../modules/agent/schedule";

const NOW = Date.UTC(2027, 0, 15, 8, 47, 10);

test("a schedule, as people write it, gives its latest time", () => {
  const cases = {
    "30m": "15T08:30",
    " Every 30 minutes ": "15T08:30",
    "1 min": "15T08:47",
    "6h": "15T06:00",
    "24 Hours": "15T00:00",
    "07:00": "15T07:00",
    "8:47 UTC": "15T08:47",
    "08:48Z": "14T08:48",
    "07:00+01:00": "15T06:00",
    "00:15 UTC+5:30": "14T18:45",
    "23:00-0800": "15T07:00",
    "07:00-8": "14T15:00",
  };
  for (const [when, due] of Object.entries(cases))
    assert.is(lastDue(when, NOW), Date.parse(`2027-01-${due}:00Z`), when);
});

test("what could mean two things, or nothing, is refused", () => {
  for (const when of ["30", "0m", "7", "24:00", "7:00 pm", "07:00 CET", "0 7 * * *", "1.5h", ""]) {
    assert.throws(() => lastDue(when, NOW), /is not a schedule/, when);
  }
});

test.run();
