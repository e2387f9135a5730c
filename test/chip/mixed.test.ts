// The extremes that test/modules/memory/peak.test.ts runs alone, two at a time and with all parts in use.
// PORTHOLE_MIX_SEED and PORTHOLE_MIX_PAIRS choose other pairs, and more.
import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { reply } from "../support/bytes";
import { commandCases, HOST, STORED_FILE, toolCases } from "../support/extremes";
import { SECRETS, tokenServer } from "../support/services";
import { boot, provision, switchOffAll } from "./rig/device";
import { http, serve, trusting } from "./rig/servers";

const SEED = Number(process.env.PORTHOLE_MIX_SEED ?? 1);
const PAIRS = Number(process.env.PORTHOLE_MIX_PAIRS ?? 50);
/** Of the largest input that a device takes. The longest URL is just under three quarters, or a quarter if it has to be escaped. */
const SHARES = [1, 0.74, 0.24, 0.1];
const PAGE = "<ul><li><p>Words, <a href=/x>more</a></ul><table><tr><td>a<td>b</table>".repeat(20);
const STALL_MS = 300;

const list = (letter) => Array.from({ length: 40 }, (_, at) => `${letter}${at}.io`).join();
const OAUTH = `oauth=https://login.example.test/token client_id=${SECRETS.CLIENT_ID}`;
const CREDENTIAL = `host=${HOST} ${OAUTH} refresh_token=${SECRETS.REFRESH_TOKEN} secret=${SECRETS.CLIENT_SECRET}`;

test.after.each(switchOffAll);

test(`${PAIRS} pairs of extremes from seed ${SEED} neither restart the chip nor find it Busy`, async () => {
  const lists = ["--allow", list("h"), "--block", list("b"), "--app-hosts", list("a")];
  const limits = ["--limits", "calls=100000 writes=100000"];
  const device = await boot({
    flash: await provision(...trusting(), ...lists, ...limits, "--add-credential", CREDENTIAL),
  });
  const tokens = tokenServer({ rotates: true, padding: "Padding_".repeat(25) });
  serve(device, (request, socket) => {
    if (request.target === "/token") return tokens.answer(request);
    const status = request.headers.authorization && !tokens.accepts(request) ? 401 : 200;
    const wire = reply(PAGE, { "Content-Type": "text/html" }, status);
    // The other call starts while this one is in the middle of its page.
    socket.write(wire.subarray(0, 700));
    device.after(STALL_MS, () => socket.destroyed || socket.write(wire.subarray(700)));
  });
  await device.call("download", { url: http(), path: STORED_FILE });

  const { tools } = await device.send({ command: "tools" });
  const { commands } = await device.send({ command: "help" });
  const share = fc.constantFrom(...SHARES);
  const call = fc
    .tuple(fc.constantFrom(...toolCases(tools)), share)
    .map(([it, size]) => ({ label: `${it.label} × ${size}`, line: { tool: it.tool, input: it.make(size) } }));
  const command = fc
    .tuple(fc.constantFrom(...commandCases(commands)), share)
    .map(([it, size]) => ({ label: `${it.label} × ${size}`, line: it.make(size) }));
  const second = fc.oneof({ arbitrary: call, weight: 4 }, command);
  let answered = 0;
  for (const [pair, isRenewed] of fc.sample(fc.tuple(fc.tuple(call, second), fc.boolean()), {
    seed: SEED,
    numRuns: PAIRS,
    unbiased: true,
  })) {
    const labels = pair.map((it) => it.label).join(" beside ");
    if (isRenewed) tokens.accessToken = undefined;
    const results = await Promise.all(pair.map(({ line }) => device.send(line))).catch((error) =>
      assert.unreachable(`${labels}: ${error.message}`),
    );
    for (const [at, { code, error, status }] of results.entries()) {
      // A command does not wait.
      assert.not.ok(code === "InternalError" || (code === "Busy" && pair[at].line.tool), `${labels}: ${error}`);
      if (status === 200) answered++;
    }
    if (pair[1].line.command) await restoreLists(device);
  }
  assert.ok(answered >= PAIRS / 2 && tokens.issued > PAIRS / 10, `${answered} answers and ${tokens.issued} tokens`);
});

/** A command may have shut the server out. */
async function restoreLists(device) {
  await device.send({ command: "allowlist", set: `*.example.test,${list("h")}` });
  await device.send({ command: "blocklist", set: list("b") });
}

test.run();
