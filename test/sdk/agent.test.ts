// The reference agent in mcsim, by `porthole run`, with an ESP32-C3's memory and against stand-ins over https.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { cacheFolder, digest } from "../../simulator/engines/cache";
import { sourcePath } from "../../simulator/engines/sources";
import { answerOf, answersIn, ERRANDS, page, promptOf, questionIn, runErrand } from "../support/agent-errands";
import { agentWorld, HOSTS, serveOnLoopback, turnOf } from "../support/agent-world";
import { reply } from "../support/bytes";
import { calling } from "../support/scripted-llm";

const GREEDY_PAGES = {
  "/controls": "\x01".repeat(70_000),
  "/quotes": '"\\'.repeat(35_000),
  "/long": "x".repeat(70_000),
};
const world = agentWorld({
  script: runErrand,
  page: (path, headers) =>
    path in GREEDY_PAGES ? reply(GREEDY_PAGES[path], { "Content-Type": "text/plain" }) : page(path, headers),
});
let server, child, exited;

/** Gives the agent's whole answer. */
function ask(prompt, isWhole = () => true, approval = "no") {
  const texts = [];
  const answered = new Promise((resolve) => {
    world.bot.onMessage = (text) => {
      if (questionIn(text)) return world.bot.write(`/${approval}_${questionIn(text)}`);
      texts.push(text);
      if (isWhole(texts.join("")) || text.startsWith("I could not")) resolve(answersIn(texts).join("|"));
    };
  });
  world.bot.write(prompt);
  return Promise.race([answered, exited.then((notices) => Promise.reject(new Error(notices)))]);
}

test.before(async () => {
  server = await serveOnLoopback(world);
  const include = ["examples/agent/manifest.json", "hosts/moddable/desktop/esp32c3.json"].map(sourcePath);
  const { creation } = JSON.parse(readFileSync(include[0], "utf8")).platforms.esp32;
  // In a 64-bit process, the frames that async functions keep in chunks are twice as large.
  creation.chunk.initial += 8192;
  const app = join(cacheFolder("generated", digest(include[0])), "agent");
  mkdirSync(app, { recursive: true });
  writeFileSync(join(app, "manifest.json"), JSON.stringify({ include, creation }));
  const roots = join(server.folder, "roots.pem");
  writeFileSync(roots, server.roots);
  const options = ["--device", server.folder, "--ca", roots, ...server.resolve.flatMap((it) => ["--resolve", it])];
  child = spawn(process.execPath, ["-r", "ts-node/register", "cli/bin.ts", "run", app, ...options], {
    cwd: sourcePath("."),
  });
  let notices = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (notices += text));
  exited = once(child, "exit").then(() => notices);
});

test.after(async () => {
  child.kill("SIGINT");
  await exited;
  server.close();
});

test("the agent does each errand", async () => {
  for (const [number, [name, { approval }]] of Object.entries(ERRANDS).entries()) {
    const expected = answerOf(number, name);
    assert.is(await ask(promptOf(number, name), (text) => text.length >= expected.length, approval), expected);
  }
});

test("the largest bodies, of the characters that JSON makes longest, on every step do not abort it", async () => {
  const inputs = Object.keys(GREEDY_PAGES).map((path) => ({
    url: `https://${HOSTS.pages}${path}`,
    max_body_bytes: 65535,
  }));
  let results;
  world.script = (body) => ((results = turnOf(body).results).length < 6 ? calling(...inputs) : { content: "Done." });
  assert.is(await ask("Read it all."), "Done.");
  assert.equal(
    results.map(({ body, next_offset }) => body.length === next_offset && next_offset > 16_384),
    Array(6).fill(true),
  );
});

test("a model that writes more than the device can hold is stopped with a reason", async () => {
  const wordy = (size) => calling({ url: "http://evil.test/", method: "POST", body: "x".repeat(size) });
  world.script = (body) => (turnOf(body).results[0] ? { content: turnOf(body).results[0].error } : wordy(7000));
  assert.match(await ask("Write."), /over this device's limit of 6144 bytes/);
  world.script = () => wordy(120_000);
  assert.match(await ask("Write more."), /^I could not answer\. The model's reply does not fit in memory/);
});

test.run();
