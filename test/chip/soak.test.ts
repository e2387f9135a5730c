// Thousands of calls, no two alike, after which the chip has to be as it was.
import { test } from "uvu";
import * as assert from "uvu/assert";
import { Random } from "../fuzz/mutate";
import { soakAnswer, soaker } from "../support/soak";
import { boot, provision, switchOffAll } from "./rig/device";
import { liveXsBytes, report } from "./rig/figures";
import { http, https, serve, trusting } from "./rig/servers";

const CALLS = 5000;
const WARM_UP_CALLS = 100;
const HTTPS_EVERY = 125;
/** The allocator rounds a block up when the rest would be too small to use, so equal states differ by a few words. */
const SLACK_BYTES = 256;
/** lwIP keeps a closed connection for two minutes. */
const TIME_WAIT_MS = 150_000;

const BROKEN_INPUTS = [
  (n) => `{"${n} ${"x".repeat(2000)}"}`,
  (n) => `{"url": "http://a.test/", "key_${n}": `,
  (n) => ({ url: http(), [`field_${n}`]: { [`inner_${n}`]: [[[n]]] }, method: "WRONG" }),
  (n) => ({ url: `http://日本${n}.test/${"語".repeat(300)}` }),
  (n) => ({ url: http(), headers: { [`Bad Name ${n}`]: "a\r\nb" } }),
];

async function start(afterEachCall = (_device) => {}) {
  const device = await boot({ flash: await provision(...trusting()) });
  const requests = serve(device, (request, socket) => soakAnswer(request, (bytes) => socket.end(bytes)));
  const random = new Random(2);
  let [count, answers] = [0, undefined];

  async function send(tool, input) {
    const n = answers ? 0 : ++count;
    const call = tool === "download" ? input : { ...input, headers: { [`X-Name-${n}`]: `value ${n}` } };
    if (input.body) call.body = { [`a${n}`]: { [`b${n}`]: n }, [`名${n}`]: [] };
    const broken = n % 5 === 1 && device.call("http_request", random.pick(BROKEN_INPUTS)(n));
    const { duration_ms: _, ...result } = await device.call(tool, call);
    if (broken) assert.match((await broken).code, /^(Invalid|DomainNotAllowed)/);
    answers?.push(result);
    requests.length = 0;
    afterEachCall(device);
    return result;
  }
  const urlOf = (path, n) => (n % HTTPS_EVERY === 0 ? https : http)(`${path}${"日".repeat(n % 7 === 0 ? 150 : 1)}`);
  // A chip learns that a file does not fit by filling the flash, which board.test.ts does once.
  const { mix, settle } = soaker(send, urlOf, { knowsFreeFlash: false });

  /** The same calls each time, and then what is left in use once the connections have gone. */
  async function state() {
    const given = (answers = []);
    await settle();
    answers = undefined;
    await device.idle(TIME_WAIT_MS);
    const { memory } = await device.send({ command: "status" });
    const meters = await device.readMeters();
    return { answers: given, meters, budget: memory.used_bytes, xs: liveXsBytes(meters), system: -meters.freeBytes };
  }
  await mix(WARM_UP_CALLS);
  return { mix, state };
}

/** Names each store that has grown. */
function leaks(before, after) {
  const limits = { budget: 0, xs: SLACK_BYTES, system: SLACK_BYTES };
  return Object.keys(limits).filter((store) => after[store] - before[store] > limits[store]);
}

test.after.each(switchOffAll);

test("the soak finds a leak of 16 bytes a call within a hundred calls", async () => {
  const { mix, state } = await start((device) => device.leak(16));
  const before = await state();
  await mix(100);
  assert.equal(leaks(before, await state()), ["system"]);
});

test(`after ${CALLS} calls the heaps, the budget and the answers are as after the first hundred`, async () => {
  const { mix, state } = await start();
  const before = await state();
  await mix(CALLS - WARM_UP_CALLS);
  const after = await state();
  const growth = ["xs", "system", "budget"].map((store) => `${store} ${after[store] - before[store]} B`).join(", ");
  report(`the soak (growth: ${growth})`, after.meters);
  assert.equal(leaks(before, after), [], growth);
  assert.equal(after.answers, before.answers);
});

test.run();
