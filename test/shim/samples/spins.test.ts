import { test } from "uvu";

test("this spins", () => {
  for (;;);
});
test.run();
