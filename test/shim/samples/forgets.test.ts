import { test } from "uvu";

test("this is declared and never run", () => {});
