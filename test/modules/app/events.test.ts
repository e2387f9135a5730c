import { test } from "uvu";
import * as assert from "uvu/assert";
import { useCredentials } from "../../../modules/credentials/credentials";
import { serverSentEvents } from "../../../modules/index";
import { concat, reply } from "../../support/bytes";
import { assertHas } from "../../support/fake-device";
import { appDevice, EVENTS_HEAD, listOf, streaming } from "./support";

const message = (data, more?) => ({ event: "message", data, id: "", ...more });
const LONG = "é😀".repeat(300);

const STREAMS = [
  ["data: a\ndata:b\ndata:  c\n\n", [message("a\nb\n c")]],
  ["data: a\r\n\r\ndata: b\r\rdata: c\r\ndata: d\n\r", [message("a"), message("b"), message("c\nd")]],
  ["data\n\ndata\ndata\n\ndata:\n", [message(""), message("\n")]],
  [": comment\n:\ndata: a: b\n:\n\n\n\n", [message("a: b")]],
  ["event: add\ndata: 1\n\ndata: 2\n\n", [message("1", { event: "add" }), message("2")]],
  ["event: lost\n\ndata: 1\nevent: x\nevent\n\n", [message("1")]],
  [
    "id: 7\n\ndata: a\n\nid: 8\0\ndata: b\n\nid\ndata: c\n\n",
    [message("a", { id: "7" }), message("b", { id: "7" }), message("c")],
  ],
  ["retry: 250\nretry: 1s\nretry\ndata: a\n\n", [message("a", { retry: 250 })]],
  ["Data: a\n data: b\ndata : c\ndatadatadata: d\ndata: e\n\n", [message("e")]],
  ["\ufeffdata: \ufeffa\n\n\ufeffdata: b\n\n", [message("\ufeffa")]],
  ["\ufeff\ufeffdata: a\n\n", []],
  ["\ufeffretry\0: 5\ndata: a\n\ndata: never ended\n", [message("a")]],
  [concat("data: a", new Uint8Array([0xe2, 0x82]), "\ndata: \0\n\n"), [message("a\ufffd\n\0")]],
  [`data: ${LONG}\n\n`, [message(LONG)]],
];

test("events follow the standard, whole, byte by byte and in any other split", async () => {
  for (const [stream, expected] of STREAMS) {
    for (const size of stream.length > 100 ? [Infinity, 61] : [Infinity, 1, 2, 3, 7]) {
      const device = appDevice({ serve: streaming(stream, size) });
      assert.equal(await device.run(listOf(serverSentEvents(await device.fetch()))), expected);
      await device.assertSettled();
    }
  }
});

test("an event is given as soon as it is whole, though a secret is being masked, and leaving closes the stream", async () => {
  const device = appDevice({ serve: () => `${EVENTS_HEAD}data: 0123456789abcdef\n\n` });
  useCredentials(device.porthole).add("host=b.test secret=0123456789abcdef");
  const events = serverSentEvents(await device.fetch());
  assert.equal((await device.run(events.next())).value, message("*".repeat(16)));
  assert.is(device.clock.time, 0);
  await events.return();
  await device.assertSettled();
});

test("a comment of any length costs no memory, and an event that cannot fit is NoSpace", async () => {
  const huge = "x".repeat(40_000);
  const read = async (stream) => {
    const device = appDevice({ serve: streaming(stream), memory: { bytes: 20_000 } });
    const outcome = await device.run(listOf(serverSentEvents(await device.fetch()))).catch((error) => error.code);
    await device.assertSettled();
    return outcome;
  };
  assert.equal(await read(`:${huge}\n${huge.slice(-2000)}\ndata: a\n\n`), [message("a")]);
  for (const field of ["data", "id", "event"]) assert.is(await read(`${field}: ${huge}\n\n`), "NoSpace");
});

test("another status or type is a failure that says so, and a 204 has no events", async () => {
  const cases = [
    [
      reply('{"error":{"message":"Slow down."}}', { "Retry-After": "2" }, 429),
      { message: /429: "Slow down\."/, retry_after_ms: 2000 },
    ],
    [reply("{}", { "Content-Type": "application/json" }), { message: /not an event stream.*application\/json/ }],
  ];
  for (const [answer, expected] of cases) {
    const device = appDevice({ serve: () => answer });
    assertHas(await device.failure(listOf(serverSentEvents(await device.fetch()))), expected);
    await device.assertSettled();
  }
  const device = appDevice({ serve: () => reply("", {}, 204) });
  assert.equal(await device.run(listOf(serverSentEvents(await device.fetch()))), []);
});

test.run();
