import { test } from "uvu";
import * as assert from "uvu/assert";
import { chooseModel, History } from "../../../modules/providers/index";
import { fakeDevice } from "../../support/fake-device";
import { bodyValue } from "./support";

const SETTINGS = { endpoint: "https://a.test/v1", model: "m" };
const user = { role: "user", content: "Hi" };

function requestFor(settings, options?) {
  const { porthole } = fakeDevice();
  const model = chooseModel({ ...SETTINGS, ...settings });
  const history = new History(porthole, model.provider);
  history.begin("Hi");
  const { tools, ...members } = bodyValue(history.request(model.request(porthole, options)));
  assert.equal(tools, model.provider.tools(porthole));
  return members;
}

test("each provider's name gives a request in its API's shape", () => {
  const common = { model: "m", stream: true, tool_choice: "none" };
  const expected = {
    "": { ...common, messages: [{ role: "system", content: "S" }, user] },
    "openai-responses": { ...common, instructions: "S", input: [user] },
    " Anthropic\n": { ...common, tool_choice: { type: "none" }, max_tokens: 4096, system: "S", messages: [user] },
    gemini: {
      systemInstruction: { parts: [{ text: "S" }] },
      toolConfig: { functionCallingConfig: { mode: "NONE" } },
      contents: [{ role: "user", parts: [{ text: "Hi" }] }],
    },
  };
  for (const [provider, members] of Object.entries(expected)) {
    assert.equal(requestFor({ provider }, { system: "S", mayCall: false }), members);
  }
  assert.equal(chooseModel({ ...SETTINGS, provider: "anthropic" }).headers, { "anthropic-version": "2023-06-01" });
  for (const rest of ["", "/", "/models", "/models/old:generateContent"]) {
    const { url } = chooseModel({ provider: "gemini", endpoint: SETTINGS.endpoint + rest, model: "models/m" });
    assert.is(url, "https://a.test/v1/models/m:streamGenerateContent?alt=sse");
  }
});

test("only OpenAI itself is asked for usage, and extra members add, replace and remove", () => {
  const endpoint = "https://api.openai.com/v1/chat/completions";
  assert.equal(requestFor({}), { model: "m", stream: true, messages: [user] });
  assert.equal(requestFor({ endpoint }).stream_options, { include_usage: true });
  const extra = '{"reasoning_effort": "low", "model": "n", "stream_options": null}';
  assert.equal(requestFor({ endpoint, extra }), {
    model: "n",
    stream: true,
    reasoning_effort: "low",
    messages: [user],
  });
});

test("a wrong setting is named", () => {
  const cases = [
    [{ provider: "claude" }, /provider setting is "claude", not one of openai, openai-responses, anthropic, gemini/],
    [{ endpoint: undefined }, /endpoint setting is missing/],
    [{ endpoint: "a.test" }, /endpoint setting must start with/],
    [{ provider: "gemini", endpoint: "https://a.test/v1?key=k" }, /endpoint setting must have no query/],
    [{ model: " " }, /model setting is missing/],
    [{ extra: "{effort: low}" }, /extra setting is not valid JSON/],
    [{ extra: "[]" }, /extra setting must be a JSON object/],
    [{ extra: '{"stream": false}' }, /extra setting cannot set/],
  ];
  for (const [settings, cause] of cases) assert.throws(() => chooseModel({ ...SETTINGS, ...settings }), cause);
});

test.run();
