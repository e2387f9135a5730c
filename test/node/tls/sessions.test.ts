import { test } from "uvu";
import * as assert from "uvu/assert";
import { Sessions } from "../../../modules/net/tls/sessions";

const HOUR = 3_600_000;

test("the hosts last spoken to are kept, up to the limit, and a ticket is given out once", () => {
  const sessions = new Sessions<string>(2);
  for (const key of ["a", "b", "a", "c"]) sessions.keep(sessions.take(key, 0), false, key);
  assert.equal(
    ["a", "b", "c", "c"].map((key) => sessions.take(key, 0).ticket),
    ["a", undefined, "c", undefined],
  );
});

test("resuming does not put off the next look at the certificate, and nor does a clock that steps back", () => {
  const sessions = new Sessions<string>(2);
  sessions.keep(sessions.take("a", 0), false, "first");
  sessions.keep(sessions.take("a", HOUR - 1), true, "second");
  const late = sessions.take("a", HOUR);
  assert.is(late.ticket, undefined);
  sessions.keep(late, false, "third");
  assert.is(sessions.take("a", HOUR - 1).ticket, undefined);
});

test.run();
