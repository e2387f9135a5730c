import { test } from "uvu";

test("a timer throws", () => new Promise(() => setTimeout(() => JSON.parse("{"), 0)));
test.run();
