import { test } from "uvu";
import { chunk, CHUNKED_HEAD, concat, reply } from "../../support/bytes";
import { assertHas } from "../../support/fake-device";
import { webDevice } from "./support";

const line = (n, padding = 0) => `{"n":${n},"pad":"${"x".repeat(padding)}"}\n`;

async function answer(document, type, input) {
  const device = webDevice({ serve: () => reply(document, { "Content-Type": type }) });
  const result = await device.fetch(input);
  device.assertReleased();
  return result;
}

test("NDJSON is known by its label, by its URL, or by its first line", async () => {
  const long = line(1, 20_000) + line(2);
  assertHas(await answer(long, "application/x-ndjson", { jq: ".n" }), { body: [1, 2] });
  assertHas(await answer(long, "text/plain", { jq: ".n", url: "http://a.test/log.jsonl" }), { body: [1, 2] });
  assertHas(await answer(line(1, 7000) + line(2), "application/json", { jq: ".n" }), { body: [1, 2] });
  assertHas(await answer(line(1), "application/x-ndjson", { jq: ".n" }), { body: 1 });
});

test("unlabelled NDJSON with long lines gives every line's answer", async () => {
  const lines = line(1, 200_000) + line(2, 20_000) + line(3);
  for (const type of ["application/json", "text/plain"]) {
    assertHas(await answer(lines, type, { jq: ".n" }), { body: [1, 2, 3], hint: undefined });
  }
  const lists = `[1,"${"x".repeat(20_000)}"]\n[2]\n`;
  assertHas(await answer(lists, "text/plain", { jq: ".[0]" }), { body: [1, 2] });
  const chunked = webDevice({ serve: () => concat(CHUNKED_HEAD, chunk(`\n${lines}`), "0\r\n\r\n") });
  assertHas(await chunked.fetch({ jq: "{n}" }), { body: [{ n: 1 }, { n: 2 }, { n: 3 }] });
});

test("what cannot be a line of NDJSON is not read to its end", async () => {
  // Had all of one been read, the answer would have a second output, or be a failure.
  const indented = JSON.stringify({ n: 1, pad: "x".repeat(20_000) }, null, 1);
  assertHas(await answer(indented + line(2), "application/json", { jq: ".n" }), { body: 1 });
  assertHas(await answer(line(1, 300_000) + line(2), "application/json", { jq: ".n" }), { body: 1 });
  assertHas(await answer(`n\n${"1\n".repeat(5000)}"unclosed`, "text/csv", { jq: ".[0].n" }), { body: "1" });
  const endless = webDevice({ serve: () => concat(CHUNKED_HEAD, chunk('[{"n":1},')) });
  assertHas(await endless.fetch({ jq: ".[0].n" }), { body: 1 });
});

test("of a repeated key the last value counts, or a hint says otherwise", async () => {
  assertHas(await answer('{"a":1,"a":2}', "application/json", { jq: ".a" }), { body: 2, hint: undefined });
  assertHas(await answer('{"a":1,"a":2}', "application/json", { jq: ".[]" }), { hint: /repeats the key "a"/ });
});

test("a stream that sends a document in each chunk is read to its end", async () => {
  const device = webDevice({ serve: () => concat(CHUNKED_HEAD, chunk(line(1)), chunk(line(2)), "0\r\n\r\n") });
  assertHas(await device.fetch({ jq: ".n" }), { body: [1, 2], truncated: false });
});

test("a filter that fails gives all its memory back", async () => {
  assertHas(await answer("[1]", "application/json", { jq: ".a" }), { code: "ExtractionFailed", status: 200 });
  assertHas(await answer("[1]", "application/json", { jq: "map(" }), { code: "InvalidInput", hint: /without input/ });
});

test("the deadline ends a filter while it runs", async () => {
  const device = webDevice({ serve: () => reply("0") });
  // Each turn takes 100 ms.
  const { startTimer } = device.porthole.ports;
  device.porthole.ports.startTimer = (delay, callback) => startTimer(delay || 100, callback);
  assertHas(await device.fetch({ jq: "last(repeat(1))", timeout_ms: 1000 }), { code: "Timeout" });
  device.assertReleased();
});

test("under a long deadline, a filter that never ends is ended by its work", async () => {
  const result = await answer("0", "application/json", { jq: "last(repeat(1))", timeout_ms: 120_000 });
  assertHas(result, { code: "ExtractionFailed", error: /too many steps/, retryable: false });
});

test.run();
