import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { Session } from "../../simulator/session";
import { reply } from "../support/bytes";
import { assertHas } from "../support/fake-device";
import { loopbackServer, scratchFolder } from "../support/loopback";

test("two simulators on one device folder, answered at the same moment, each download their own bytes", async () => {
  const bodyOf = (target) => target.repeat(5000);
  const answers = [];
  const server = await loopbackServer(({ target }, socket) => {
    answers.push(() => socket.write(reply(bodyOf(target))));
    if (answers.length === 2) for (const answer of answers) answer();
  });
  const options = { folder: scratchFolder(), engine: "moddable", allow: "127.0.0.1" };
  const sessions = [await Session.start(options), await Session.start(options)];
  const names = ["a", "b"];
  try {
    const download = (path, at) =>
      sessions[at].request({ tool: "download", input: { url: server.url(`/${path}`), path } });
    for (const result of await Promise.all(names.map(download))) assertHas(result, { size: 10000 });
  } finally {
    await Promise.all(sessions.map((session) => session.close()));
    server.close();
  }
  const flash = join(options.folder, "flash");
  assert.equal(readdirSync(flash), names);
  for (const name of names) assert.ok(readFileSync(join(flash, name), "utf8") === bodyOf(`/${name}`), name);
});

test.run();
