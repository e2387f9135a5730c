import { test } from "uvu";
import * as assert from "uvu/assert";
import { Console } from "../../../modules/console/console";
import { credentialsCommand } from "../../../modules/credentials/command";
import { bytesOf, reply } from "../../support/bytes";
import { assertHas } from "../../support/fake-device";
import { SECRET, signedDevice, STARS } from "./support";

function refusal(action) {
  try {
    action();
  } catch (error) {
    return `${error.message} ${error.hint}`;
  }
  assert.unreachable("It was not refused.");
}

test("a credential is one NVS string, which reads back the same", () => {
  const { store, nvs } = signedDevice([{ host: "hub.lan:8123", header: "X-Key", http: true, app: "llm" }]);
  const text = `host=hub.lan:8123 header=X-Key http=yes app=llm secret=${SECRET}`;
  assert.is(nvs.get("app", "http_cred_0"), text);
  assert.is(store.add(text), "http_cred_0");
  const binding = { host: "hub.lan:8123", header: "X-Key", http: true, app: "llm" };
  assert.equal(store.list(), [{ key: "http_cred_0", ...binding, secret: "********" }]);
});

test("a bad credential is refused with its cause, and without a word of its text", () => {
  const { store } = signedDevice([]);
  for (const [spec, cause] of [
    [{ host: "*" }, "cannot be for *"],
    [{ host: "*:443" }, "cannot be for *"],
    [{ host: "0.0.0.0/0" }, "range of public"],
    [{ host: "10.0.0.0/7", http: true }, "range of public"],
    [{ host: "a.test,b.test" }, "one allowlist entry"],
    [{ host: SECRET }, "one allowlist entry"],
    [{ host: undefined }, "one allowlist entry"],
    [{ http: true }, "Only a local host"],
    [{ host: "hub.lan", http: "false" }, "yes or no"],
    [{ host: "http://hub.lan/" }, "http=yes"],
    [{ header: "Host" }, "Porthole's own"],
    [{ header: SECRET }, "letters, digits"],
    [{ header: "A", query: "b" }, "not both"],
    [{ [SECRET]: 1 }, "only the fields"],
    [{ secret: `${SECRET}\r\nX: y` }, "line break"],
    [{ secret: `${SECRET}\n` }, "line break"],
    [{ secret: `${SECRET} ` }, "ends with a space"],
    [{ secret: "short" }, "8 to 2048"],
    [{ secret: SECRET.repeat(120) }, "8 to 2048"],
    [`host=a.test secret=${SECRET} app=llm`, "last field"],
    [`host=a.test host=b.test secret=${SECRET}`, "comes once"],
    [`a.test ${SECRET}`, "ends with secret="],
  ]) {
    const message = refusal(() =>
      store.add(typeof spec === "string" ? spec : { host: "a.test", secret: SECRET, ...spec }),
    );
    assert.ok(message.includes(cause) && !message.includes("mK2x"), message);
  }
  assert.equal(store.list(), []);
});

test("a new secret for the same use replaces the old, and a ninth credential is refused", () => {
  const { store, nvs } = signedDevice();
  assert.is(store.add({ host: "*.A.test", header: "authorization", secret: "Token rotated-1" }), "http_cred_0");
  assert.match(nvs.get("app", "http_cred_0"), "rotated-1");
  for (let slot = 1; slot < 8; slot++) store.add({ host: `${slot}.test`, secret: SECRET });
  assert.match(
    refusal(() => store.add({ host: "b.test", secret: SECRET })),
    "8 credentials already",
  );
  assert.is(store.remove("3.TEST"), "http_cred_3");
  assert.is(store.add({ host: "b.test", secret: SECRET }), "http_cred_3");
});

test("a removal names one credential, counts from the next request, and loses nothing if it fails", async () => {
  const { store, nvs, get, requests } = signedDevice([{}, { query: "key" }]);
  assert.match(
    refusal(() => store.remove("a.test")),
    "several",
  );
  assert.match(
    refusal(() => store.remove("http_allowlist")),
    "No credential",
  );
  nvs.failWrites = true;
  assert.match(
    refusal(() => store.remove("http_cred_0")),
    "was not changed",
  );
  nvs.failWrites = false;
  store.remove("http_cred_1");
  await get();
  assert.equal([requests[0].target, requests[0].headers.authorization], ["/", `Bearer ${SECRET}`]);
});

test("a damaged credential is reported without its text, never sent, still masked, and not written over", async () => {
  const { store, nvs, get, requests } = signedDevice([], { serve: () => reply(SECRET) });
  nvs.set("app", "http_cred_0", `host=a.test haeder=X-Key secret=${SECRET}`);
  nvs.set("app", "http_cred_1", `host=a.test secret=${SECRET}\nX: y`);
  nvs.setTyped("app", "http_cred_2", "u8", 1);
  assertHas(await get(), { body: STARS });
  assert.not.match(requests[0].head, "mK2x");
  assert.equal(
    store.list().map((it) => Object.keys(it).join()),
    ["key,problem", "key,problem", "key,problem"],
  );
  assert.not.match(JSON.stringify(store.list()), /mK2x|haeder/);
  assert.is(store.add({ host: "a.test", secret: SECRET }), "http_cred_3");
});

test("the console adds, lists and removes, is no tool, and never repeats a secret", async () => {
  const { porthole, store, clock } = signedDevice([]);
  let output = "";
  const write = (text) => void (output += text);
  const console = new Console({ porthole, write, commands: { credentials: credentialsCommand(store) } });
  for (const line of [
    `{"command":"credentials","add":{"host":"a.test","secret":"${SECRET}"}}`,
    `{"command":"credentials","add":"host=b.test query=key secret=${SECRET}"}`,
    `{"command":"credentials","remove":"a.test"}`,
    `{"command":"credentials","secret":"${SECRET}"}`,
    `{"command":"credentials","add":{"secret":${SECRET}}}`,
    `{"tool":"credentials"}`,
    `{"command":"policy"}`,
  ]) {
    console.receive(bytesOf(`${line}\n`));
    await clock.advance(1);
  }
  while (output.split("\n").length < 8) await clock.advance(1);
  const results = output
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line).result);
  assert.equal(
    results.slice(0, 6).map((it) => it.code ?? it.credentials.length),
    [1, 2, 1, "InvalidInput", "InvalidInput", "UnknownTool"],
  );
  assert.match(results[6].notice, "own: *.b.test.");
  assert.not.match(output, "Zq7/");
});

test.run();
