import { test } from "uvu";
import * as assert from "uvu/assert";
import { clearTemporaryFiles } from "../../../modules/index";
import { History, openai } from "../../../modules/providers/index";
import { reply, textOf } from "../../support/bytes";
import { assertHas } from "../../support/fake-device";
import { appDevice, streaming, URL } from "../app/support";
import { start, volatileHost } from "../faults/support";
import { APIS } from "./streams";

const PAGE = 'a "page"\\ é😀\n'.repeat(300);
const SYSTEM = { role: "system", content: "Be brief." };

function chat({ stream } = APIS[0], options?) {
  const serve = (request, peer) =>
    request.target === "/" ? streaming(stream)(request, peer) : reply(PAGE, { "Content-Type": "text/plain" });
  const device = appDevice({ serve, ...options });
  return Object.assign(device, {
    /** Sends the history, and gives the request as the server read it. */
    async sent(history, request = {}) {
      (await device.fetch({ method: "POST", body: history.request(request) })).close();
      return JSON.parse(textOf(device.requests.at(-1).body));
    },
    reply: async (provider) => device.run(provider.read(await device.fetch())),
  });
}

function addTurns(history, ...prompts) {
  for (const prompt of prompts) {
    history.begin(prompt);
    history.commit();
  }
}

const promptsIn = async (device, history) => (await device.sent(history)).messages.map((it) => it.content[0]);

test("for each API, a request holds the prompt, the reply as it came and its calls' whole results", async () => {
  for (const api of APIS) {
    // No part of it may need the script heap.
    const device = chat(api, { ports: { bodyCeiling: () => 1 } });
    const history = new History(device.porthole, api.provider);
    history.begin("Hello");
    await device.run(history.add(await device.reply(api.provider)));
    const { model, [api.list]: list } = await device.sent(history, { [api.list]: [SYSTEM], model: "m" });
    const [system, prompt, ...rest] = list;
    assert.equal([model, system, prompt.role, prompt.content ?? prompt.parts[0].text], ["m", SYSTEM, "user", "Hello"]);
    assert.equal(rest.splice(0, api.messages.length), api.messages);
    assert.equal(
      api.results(rest).map(([id, { body }]) => [id, body]),
      [
        ["c0", PAGE],
        ["c1", PAGE],
      ],
    );
    assertHas(device.requests.at(-1).headers, { "content-type": "application/json" });
    history.commit();
    await device.assertSettled();
  }
});

test("finished turns outlive a restart, and an unfinished one does not", async () => {
  const device = chat();
  const before = new History(device.porthole, openai);
  assert.equal(await device.sent(before), { messages: [] });
  addTurns(before, ..."abcdefghijk");
  before.begin("lost");
  clearTemporaryFiles(device.files);
  const after = new History(device.porthole, openai);
  addTurns(after, { role: "user", content: "l" });
  assert.is((await promptsIn(device, after)).join(""), "abcdefghijkl");
  assert.is(new History(device.porthole, openai, { name: "other" }).turns, 0);
  after.clear();
  assert.equal([await promptsIn(device, after), new History(device.porthole, openai).turns], [[], 0]);
});

test("whole turns are left out, oldest first, and are removed only when a turn is kept", async () => {
  const device = chat();
  const history = new History(device.porthole, openai, { maxBytes: 400 });
  addTurns(history, ...Array.from("abcde", (it) => it.repeat(100)));
  assert.equal([await promptsIn(device, history), history.turns], [["c", "d", "e"], 3]);
  history.begin("x".repeat(1000));
  assert.equal(await promptsIn(device, history), ["x"]);
  history.begin("f".repeat(100));
  assert.equal(await promptsIn(device, history), ["d", "e", "f"]);
  history.abandon();
  assert.equal(await promptsIn(device, history), ["c", "d", "e"]);

  const short = new History(device.porthole, openai, { name: "short" });
  addTurns(short, ...Array(70).fill("s"));
  assert.is(device.files.paths().filter((path) => path.includes("short.openai/")).length, 64);
});

test("a full flash loses the unfinished turn and no other", async () => {
  const device = chat(APIS[0], { flashBytes: 5000 });
  const history = new History(device.porthole, openai);
  addTurns(history, "a");
  history.begin("b");
  assertHas(await device.failure(history.add(await device.reply(openai))), { code: "NoSpace" });
  assert.throws(() => history.commit(), /No turn has begun/);
  assert.equal(await promptsIn(device, history), ["a"]);
  await device.assertSettled();
});

test("a power cut at any step of a turn leaves whole turns, and loses none that was kept and fits", async () => {
  const outcomes = new Set();
  for (let power = 1, wasCut = true; wasCut; power++) {
    const host = volatileHost({});
    addTurns(new History(start(host).porthole, openai), "a".repeat(100), "b".repeat(100));
    const device = start(host, { power });
    try {
      addTurns(new History(device.porthole, openai, { maxBytes: 300 }), "c".repeat(100));
    } catch (error) {
      if (!device.wasCut) throw error;
    }
    ({ wasCut } = device);
    for (const share of [0, 0.5, 1]) {
      const next = chat(APIS[0], { ports: { files: host.files.afterPowerCut(share) } });
      outcomes.add((await promptsIn(next, new History(next.porthole, openai))).join(""));
    }
  }
  assert.equal([...outcomes], ["ab", "abc", "bc"]);
});

test("a model cannot write to the history, and a name cannot leave its folder", async () => {
  const device = chat();
  addTurns(new History(device.porthole, openai), "a");
  assertHas(await device.request({ url: `${URL}x`, save_path: device.files.paths().at(-1) }), {
    code: "PathOutOfScope",
  });
  assert.throws(() => new History(device.porthole, openai, { name: "../x" }), /name is up to/);
});

test.run();
