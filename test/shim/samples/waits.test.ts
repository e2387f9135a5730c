import { test } from "uvu";

test("this waits for ever", () => new Promise(() => {}));
test.run();
