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

test("NDJSON is known by its label, by its URL, or by a short first line", async () => {
  const long = line(1, 20_000) + line(2);
  assertHas(await answer(long, "application/x-ndjson", { jq: ".n" }), { body: [1, 2] });
  assertHas(await answer(long, "text/plain", { jq: ".n", url: "http://a.test/log.jsonl" }), { body: [1, 2] });
  assertHas(await answer(line(1, 7000) + line(2), "application/json", { jq: ".n" }), { body: [1, 2] });
  assertHas(await answer(line(1), "application/x-ndjson", { jq: ".n" }), { body: 1 });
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
