// Numbers that a double cannot hold, on their way through the command and MCP.
import { PassThrough } from "node:stream";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { memberText, parseExactly, parseLine, stringify } from "../../../simulator/json-text";
import { reply, textOf } from "../../support/bytes";
import { runCli } from "../../support/cli";
import { loopbackServer, scratchFolder } from "../../support/loopback";

const BODY = '{"chat_id":1873456789012345671}';

async function withServer(check, onRequest = () => {}) {
  const bodies = [];
  const server = await loopbackServer(({ body }) => {
    bodies.push(textOf(body));
    onRequest();
    return reply(body, { "Content-Type": "application/json" });
  });
  try {
    const input = `{"url":"${server.url()}","method":"POST","jq":".","body":${BODY}}`;
    await check(input, ["--device", scratchFolder(), "--allow", "127.0.0.1"]);
    assert.equal(bodies, [BODY]);
  } finally {
    server.close();
  }
}

test("call and console send a long integer as it was written", async () => {
  await withServer((input, options) => runCli(["call", "web_fetch", input, ...options]));
  await withServer((input, options) => runCli(["console", ...options], { stdin: `web_fetch ${input}\n` }));
});

test("so does MCP", async () => {
  const stdin = new PassThrough();
  function serve(input, options) {
    stdin.write(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"web_fetch","arguments":${input}}}\n`);
    return runCli(["mcp", ...options], { stdin });
  }
  await withServer(serve, () => stdin.end());
});

test("a device's result is printed with its digits and its order, and otherwise as JSON.stringify would", () => {
  const { result } = parseLine(`{"id":1,"result":{"b":${BODY},"1":1.0}}`);
  assert.is(stringify(result, 1), '{\n "b": {\n  "chat_id": 1873456789012345671\n },\n "1": 1.0\n}');
  const plain = { a: [], b: {}, c: [1, [true, null], { d: 'é"\n'.repeat(900) }] };
  assert.is(stringify(parseLine(JSON.stringify(plain)), 2), JSON.stringify(plain, null, 2));
  assert.equal([memberText('{"a":[1],"b":{"c": 2}}', "b", "c"), memberText('{"a":1}', "a", "b")], ["2", undefined]);
});

test("a result as an object has long integers as strings, and is otherwise what JSON.parse gives", () => {
  assert.equal(parseExactly(BODY), { chat_id: "1873456789012345671" });
  const odd = '{"a":1,"a":null,"__proto__":{"b":[1.50,-2e3,"\\ud83c\\udf0d"]}}';
  assert.is(JSON.stringify(parseExactly(odd)), JSON.stringify(JSON.parse(odd)));
});

test.run();
