// The example agent against a scripted endpoint.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { runAgent } from "../../examples/agent/agent";
import * as porthole from "../../hosts/node/index";
import { VirtualDevice } from "../../simulator/device";
import { sourcePath } from "../../simulator/engines/sources";
import { reply } from "../support/bytes";
import { assertHas } from "../support/fake-device";
import { loopbackServer, scratchFolder } from "../support/loopback";
import { run } from "../support/package";
import { assertErrandRan, calling, CREDENTIAL, errand, scriptedLlm } from "../support/scripted-llm";
import { SECRETS, tokenServer } from "../support/services";

let llm;
test.before.each(async () => void (llm = await scriptedLlm()));
test.after.each(() => llm.close());

function device(settings = porthole.memorySettings(), ...moreCredentials) {
  const ports = porthole.createNodePorts({ settings, filesRoot: scratchFolder(), limits: { inputBytes: 6144 } });
  const it = new porthole.Porthole({ ports });
  porthole.registerHttpRequestGroup(it);
  const credentials = porthole.useCredentials(it);
  for (const credential of [CREDENTIAL, ...moreCredentials]) credentials.add(credential);
  it.setAllowlist("127.0.0.1");
  return it;
}

/** Gives the answer or the failure. */
function ask(script, on = device(), context?) {
  llm.script = script;
  return runAgent(on, "How warm is it?", { endpoint: llm.endpoint, model: "scripted", context })
    .catch((error) => error)
    .finally(() => on.close());
}

test("the agent runs tool calls until the model answers, and the model's calls never get its key", async () => {
  assert.is(await ask(errand), "It is 21 degrees.");
  assertErrandRan(llm);
  assert.ok(JSON.stringify(llm.turns[2]).length > 6144, "the conversation outgrew the input limit");
});

test("a later prompt follows the earlier turns, but not one that failed, and the answer comes in pieces", async () => {
  const on = device();
  await ask(errand, on);
  await ask(() => reply("", {}, 400), on);
  const pieces = [];
  llm.script = () => ({ content: "Still 21 degrees." });
  await runAgent(on, "And now?", { endpoint: llm.endpoint, model: "scripted", onText: (text) => pieces.push(text) });
  on.close();
  assert.equal(pieces, ["Still", " 21", " degrees."]);
  assert.equal(
    llm.turns.at(-1).messages.flatMap(({ role, content }) => (/^[ua]/.test(role) && content) || []),
    ["How warm is it?", "It is 21 degrees.", "And now?"],
  );
});

test("the agent waits as long as the provider asks, and gives up after four tries or on a long wait", async () => {
  const on = device();
  const waits = [];
  const { startTimer } = on.ports;
  on.ports.startTimer = (ms, callback) => startTimer([7000, 2000].includes(ms) && waits.push(ms) ? 0 : ms, callback);
  const busy = (seconds) => reply("slow down", { "Retry-After": seconds }, 429);
  assert.is(await ask((turn) => [busy(7), reply("", {}, 503), { content: "Yes." }][turn - 1], on), "Yes.");
  assert.equal(waits, [7000, 2000]);
  assertHas(await ask(() => busy(0)), { status: 429, message: /status 429: "slow down"/ });
  assert.is(llm.turns.length, 3 + 4);
  assertHas(await ask(() => busy(3600)), { retry_after_ms: 3_600_000 });
  assert.is(llm.turns.length, 3 + 4 + 1);
});

test("npm run agent does the same on a virtual device", async () => {
  const folder = scratchFolder();
  const virtual = new VirtualDevice(folder);
  device(virtual.settings);
  virtual.close();
  llm.script = errand;
  const options = ["--device", folder, "--endpoint", llm.endpoint, "--model", "scripted"];
  const output = await run(sourcePath("."), ["npm", "run", "--silent", "agent", "--", "How warm is it?", ...options]);
  assert.is(output, "It is 21 degrees.\n");
  assertErrandRan(llm);
});

test("Ctrl-C, even twice, ends the example only when a renewal that has been sent is stored", async () => {
  const tokens = tokenServer({ rotates: true });
  const server = await loopbackServer((request, socket) => {
    const answer = tokens.answer(request);
    child.kill("SIGINT");
    setTimeout(() => child.kill("SIGINT"), 100);
    setTimeout(() => socket.write(answer), 300);
  });
  const folder = scratchFolder();
  const virtual = new VirtualDevice(folder);
  const { CLIENT_ID, CLIENT_SECRET, REFRESH_TOKEN } = SECRETS;
  const oauth = `oauth=${server.url("/token")} client_id=${CLIENT_ID} refresh_token=${REFRESH_TOKEN}`;
  device(virtual.settings, `host=127.0.0.1:${server.port} http=yes ${oauth} secret=${CLIENT_SECRET}`);
  virtual.close();
  llm.script = () => calling({ url: server.url("/api/") });

  const options = ["--device", folder, "--endpoint", llm.endpoint, "--model", "scripted"];
  const command = ["-r", "ts-node/register", "examples/agent/node.ts", "How warm is it?", ...options];
  const child = spawn(process.execPath, command, { cwd: sourcePath("."), stdio: "ignore" });
  assert.equal(await once(child, "exit").finally(() => server.close()), [1, null]);
  assert.equal([tokens.issued, server.requests.length, llm.turns.length], [1, 1, 1]);
  assert.match(virtual.settings.get("app", "http_cred_1"), ` refresh_token=${tokens.refreshToken} `);
});

test("the steps of a turn are bounded, and the last one asks for an answer", async () => {
  const error = await ask((_, url) => calling(...Array(5).fill({ url: url("/weather") })));
  assert.is(error.message, "No answer came in 6 turns.");
  assert.equal(
    llm.turns.map((it) => it.tool_choice),
    [...Array(5).fill("auto"), "none"],
  );
  assert.is(llm.results().length, 25);
});

test("a layer holds the model's calls and its notice, but not the agent's own requests", async () => {
  const on = device();
  const layer = on.policy.device.child("model", { blocked: ["127.0.0.1"] });
  assert.is(await ask(errand, on, { layer }), "It is 21 degrees.");
  assert.match(llm.turns[0].messages[0].content, "no host is reachable");
  assert.is(llm.results()[0].code, "AddressNotAllowed");
});

test("an endpoint among the app's hosts answers the agent, and the model neither hears of it nor reaches it", async () => {
  const on = device();
  on.setAllowlist("example.test");
  on.policy.setAppHosts("127.0.0.1");
  assert.is(await ask(errand, on), "It is 21 degrees.");
  assert.not.match(llm.turns[0].messages[0].content, "127.0.0.1");
  assert.equal(llm.results()[0].code, "DomainNotAllowed");
  assert.not.ok(llm.results().some((it) => it.status));
});

test("an endpoint that is on neither list is not contacted", async () => {
  const on = device();
  on.setAllowlist("example.test");
  assert.is((await ask(errand, on)).code, "DomainNotAllowed");
  assert.is(llm.sockets.length, 0);
});

test("a bad reply from the endpoint is a failure that says what was wrong", async () => {
  const cases = [
    [reply('{"error":{"message":"No such model."}}', {}, 404), /status 404: "No such model\."/],
    [reply("<html>"), /not an event stream/],
    [reply("data: <html>\n\n", { "Content-Type": "text/event-stream" }), /not valid JSON/],
  ];
  for (const [answer, cause] of cases) assertHas(await ask(() => answer), { message: cause });
});

test.run();
