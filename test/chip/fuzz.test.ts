// The fuzzer's inputs, as whole console calls: each has to give a result that names its fault, and none may restart the chip.
import { gzipSync } from "node:zlib";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { mutate, Random } from "../fuzz/mutate";
import * as samples from "../fuzz/samples";
import { PORTABLE_TARGETS } from "../fuzz/targets";
import { reply, textOf } from "../support/bytes";
import { boot, provision, switchOffAll } from "./rig/device";
import { report } from "./rig/figures";
import { http, serve } from "./rig/servers";

const SEEDS = 100;
/** The console takes no longer line, and would answer one without its id. */
const MAX_TEXT_BYTES = 900;

const text = (bytes) => textOf(bytes.subarray(0, MAX_TEXT_BYTES));
const typed = (body, type) => reply(body, { "Content-Type": type });
const tool = (name, input) => ({ tool: name, input: { url: http(), timeout_ms: 60_000, ...input } });
const inMode = (random, modes) => tool("web_fetch", { mode: random.pick(modes.split(" ")) });

/** For each target: what the console is sent, and what the server then says. */
const CALLS = {
  url: (bytes) => [tool("http_request", { url: text(bytes) })],
  list: (bytes) => [{ command: "allowlist", set: text(bytes) }],
  input: (bytes, random) => [{ tool: random.pick(["http_request", "web_fetch"]), input: text(bytes) }],
  exchange: (bytes) => [tool("http_request", { response_headers: ["*"] }), bytes],
  json: (bytes, random) => [
    tool("web_fetch", random.below(3) ? { jq: random.pick(samples.FILTERS) } : { mode: "outline" }),
    typed(bytes, "application/json"),
  ],
  jq: (bytes, random) => [
    tool("web_fetch", { jq: text(bytes) }),
    typed(random.pick(samples.JSON_DOCUMENTS), "application/json"),
  ],
  html: (bytes, random) => [inMode(random, "markdown text article links metadata"), typed(bytes, "text/html")],
  selector: (bytes, random) => [
    tool("web_fetch", { selector: text(bytes) }),
    typed(random.pick(samples.PAGES), "text/html"),
  ],
  feed: (bytes, random) => [inMode(random, "feed sitemap"), typed(bytes, "application/xml")],
  robots: (bytes) => [tool("web_fetch", { traverse: { max_pages: 5 } }), typed(bytes, "text/plain")],
  gzip: (bytes) => [tool("http_request", {}), reply(bytes, { "Content-Encoding": "gzip" })],
};

const TARGETS = {
  ...PORTABLE_TARGETS,
  gzip: { samples: samples.PAGES.map((page) => gzipSync(page)) },
};

test.after.each(switchOffAll);

for (const [name, callFor] of Object.entries(CALLS)) {
  test(`${SEEDS} mutations of the ${name} samples`, async () => {
    const device = await boot({ flash: await provision("--add-allow", "a.test,*.a.test,b.test") });
    let accepted = 0;
    const { meters } = await device.measure(async () => {
      for (let seed = 1; seed <= SEEDS; seed++) {
        const random = new Random(seed);
        const [request, wire = reply("ok")] = callFor(mutate(TARGETS[name], random), random);
        serve(device, (_, socket) => void socket.end(wire));
        const result = await device
          .send(request)
          .catch((error) => assert.unreachable(`seed ${seed}: ${error.message}`));
        assert.is.not(result.code, "InternalError", `seed ${seed}: ${result.error}`);
        // Few URLs are of a host and port that answer, so for those it is enough to be read.
        if (name === "url" ? result.code !== "InvalidUrl" : !result.code) accepted++;
      }
    });
    report(`fuzzing ${name}, ${accepted} of ${SEEDS} accepted`, meters);
    assert.ok(accepted > 0, "no input got past the first check");
  });
}

test.run();
