import { test } from "uvu";

test("a rejection is left unhandled", () => void Promise.reject(new Error("nobody listens")));
test.run();
