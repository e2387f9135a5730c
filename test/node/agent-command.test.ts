// `npm run agent`, as a process.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { NvsFileSettings } from "../../nvs/settings";
import { sourcePath } from "../../simulator/engines/sources";
import { questionIn } from "../support/agent-errands";
import { turnOf } from "../support/agent-world";
import { textOf } from "../support/bytes";
import { runCli } from "../support/cli";
import { loopbackServer, scratchFolder } from "../support/loopback";
import { calling, streamed } from "../support/scripted-llm";
import { SECRETS, tokenServer } from "../support/services";

function start(...options) {
  const command = ["-r", "ts-node/register", "examples/agent/node.ts", ...options];
  const child = spawn(process.execPath, command, { cwd: sourcePath("."), stdio: ["pipe", "pipe", "ignore"] });
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();

  /** Types a line, and gives the lines that follow, up to one that matches. */
  async function type(line, last) {
    child.stdin.write(`${line}\n`);
    for (let text = "", next; !(next = await lines.next()).done; text += "\n") {
      if (last.test((text += next.value))) return text;
    }
    throw new Error(`It ended after ${line}`);
  }
  return { child, type, exit: once(child, "exit") };
}

test("--mock reads a page, reads a calendar and asks before a write, and ends with its input", async () => {
  const { child, type, exit } = start("--mock");
  try {
    assert.match(await type("Hello", /./), "I am a stand-in");
    assert.match(await type("Read https://www.example.test/", /14:05/), /^200: [^]*# Tides/);
    assert.match(await type("Read https://example.com/", /./), "example.com is not");
    assert.match(await type("What is in my calendar?", /./), /^200: .*Dentist/);
    const question = await type("Turn on the light", /\/no_/);
    assert.match(await type(`/yes_${questionIn(question)}`, /./), /^200: .*"state":"on"/);
  } finally {
    child.stdin.end();
  }
  assert.equal(await exit, [0, null]);
});

test("a typed line is answered, and Ctrl-C, even twice, ends it only when a renewal that was sent is stored", async () => {
  const tokens = tokenServer({ rotates: true });
  const model = await loopbackServer(({ body }) => {
    const { prompt } = turnOf(JSON.parse(textOf(body)));
    return streamed(prompt === "Hello" ? { content: "Hi\x1b[2J" } : calling({ url: server.url("/api/") }));
  });
  const server = await loopbackServer((request, socket) => {
    const answer = tokens.answer(request);
    child.kill("SIGINT");
    setTimeout(() => child.kill("SIGINT"), 100);
    setTimeout(() => socket.write(answer), 300);
  });
  const folder = scratchFolder();
  const image = join(folder, "nvs.bin");
  const { CLIENT_ID, CLIENT_SECRET, REFRESH_TOKEN } = SECRETS;
  const oauth = `oauth=${server.url("/token")} client_id=${CLIENT_ID} refresh_token=${REFRESH_TOKEN}`;
  const credential = `host=127.0.0.1:${server.port} http=yes ${oauth} secret=${CLIENT_SECRET}`;
  const settings = ["--setting", `endpoint=${model.url()}`, "--setting", "model=scripted"];
  const { stderr } = await runCli([
    "nvs",
    "set",
    image,
    "--allow",
    "127.0.0.1",
    "--add-credential",
    credential,
    ...settings,
  ]);

  const { child, type, exit } = start("--device", folder);
  try {
    assert.is(await type("Hello", /./), "Hi\\u001b[2J", stderr);
    child.stdin.write("Call the API\n");
    assert.equal(await exit, [0, null]);
  } finally {
    child.kill();
    server.close();
    model.close();
  }
  assert.is(tokens.issued, 1);
  assert.match(new NvsFileSettings(image).get("app", "http_cred_0"), ` refresh_token=${tokens.refreshToken} `);
});

test.run();
