import { test } from "uvu";
import * as assert from "uvu/assert";

test("this holds", () => assert.is(1, 1));
test("this does not hold", () => assert.equal({ word: "café" }, { word: "tea" }));
test.run();
