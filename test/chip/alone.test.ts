// On the smallest chip, no call with default inputs is `Busy` while it runs alone.
import { gzipSync } from "node:zlib";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { Random } from "../fuzz/mutate";
import { reply } from "../support/bytes";
import { assertHas } from "../support/fake-device";
import { C3 } from "./rig/boards";
import { boot, provision, switchOffAll } from "./rig/device";
import { report } from "./rig/figures";
import { http, https, serve, trusting } from "./rig/servers";

const random = new Random(7);
/** It packs badly, and is more than a gzip window. Readers skip it quickly. */
const NOISE = Array.from({ length: 7000 }, () => random.below(36 ** 5).toString(36)).join(" ");
const SENTENCE = "The pump in the north greenhouse runs for twelve minutes at dawn, and again at dusk. ";

const DOCUMENTS = {
  "/": [
    "text/html",
    `<script>${NOISE}</script><title>Pumps</title><article><p>${SENTENCE.repeat(8)}<a href=/>on</a><a href=/more>more</a>`,
  ],
  "/more": ["text/html", `<script>${NOISE}</script><title>Valves</title><p>${SENTENCE}`],
  "/robots.txt": ["text/plain", "User-agent: *\nDisallow: /private\n"],
  "/json": ["application/json", JSON.stringify({ noise: NOISE, pump: "north" })],
  "/feed": ["text/xml", `<rss><channel><!--${NOISE}--><item><title>Pumps</title></item></channel></rss>`],
  "/map": ["text/xml", `<urlset><!--${NOISE}--><url><loc>http://a.test/pumps</loc></url></urlset>`],
};

/** Each is a tool, a path, the rest of the input, and what the result's JSON has to hold. */
const CALLS = [
  ...["markdown", "text", "article"].map((mode) => ["web_fetch", "/", { mode }, /again at dusk/]),
  ["web_fetch", "/", { mode: "links" }, /\/more/],
  ["web_fetch", "/", { mode: "metadata" }, /Pumps/],
  ["web_fetch", "/", { mode: "raw" }, /<script>.*next_offset/],
  ["web_fetch", "/", { selector: "p" }, /again at dusk/],
  ["web_fetch", "/", { traverse: {} }, /Pumps.*Valves/],
  ["web_fetch", "/json", { jq: ".pump" }, /"north"/],
  ["web_fetch", "/json", { mode: "outline" }, /\.pump/],
  ["web_fetch", "/feed", { mode: "feed" }, /Pumps/],
  ["web_fetch", "/map", { mode: "sitemap" }, /a\.test\/pumps/],
  ["http_request", "/", {}, /"next_offset":16384/],
  ["http_request", "/", { save_path: "saved.html" }, /saved_bytes/],
  ["download", "/", { path: "downloaded.html" }, /checksum/],
];

test.after.each(switchOffAll);

for (const urlOf of [http, https]) {
  for (const isGzipped of [false, true]) {
    test(`every tool and mode works over ${urlOf.name}, ${isGzipped ? "gzipped" : "plain"}, with a secret stored`, async () => {
      const flash = await provision(...trusting(), "--add-credential", "host=other.test secret=Zq7mK2x9Lp4RtvWd");
      const device = await boot({ board: C3, flash });
      serve(device, ({ target }) => {
        const [type, text] = DOCUMENTS[target];
        const headers = { "Content-Type": type, ...(isGzipped && { "Content-Encoding": "gzip" }) };
        return reply(isGzipped ? gzipSync(text) : text, headers);
      });
      const { meters } = await device.measure(async () => {
        for (const [tool, path, input, expected] of CALLS) {
          const result = await device.call(tool, { url: urlOf(path), ...input });
          assertHas(result, { code: undefined }, `${tool} ${JSON.stringify(input)}`);
          assert.match(
            JSON.stringify(result),
            expected,
            `${JSON.stringify(input)}: ${JSON.stringify(result).slice(0, 400)}`,
          );
        }
      });
      report(`every tool and mode over ${urlOf.name}${isGzipped ? ", gzipped" : ""}`, meters);
    });
  }
}

test.run();
