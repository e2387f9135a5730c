// Ordinary replies that are easy to get wrong, from test/fixtures/replies, and content codings.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { deflateRawSync, deflateSync, gzipSync } from "node:zlib";
import * as assert from "uvu/assert";
import { concat, reply } from "./bytes";
import { readShared, skipped } from "./engine";
import { assertHas } from "./fake-device";

/** Each case with its `wire`. One that is held open has no length, so its server need only not close. */
function casesIn(read) {
  return JSON.parse(new TextDecoder().decode(read("cases.json"))).map((it) => ({
    ...it,
    path: it.input.url.replace("{base}", ""),
    wire: reply(read(it.body_file), { ...it.headers, ...(it.hold_open && { "Content-Length": undefined }) }, it.status),
  }));
}

export const REPLY_CASES = casesIn((name) => readFileSync(join(__dirname, "../fixtures/replies", name)));

/** `json` is the result as a model gets it. */
export function assertRightReply({ has, lacks, right }, json) {
  for (const text of has) assert.ok(json.includes(text), `Expected ${right}, with ${text}, in ${json.slice(0, 600)}`);
  for (const text of lacks) assert.not.ok(json.includes(text), `Expected ${right}, without ${text}`);
}

function declareCases(test, rig, what, cases) {
  for (const it of cases) {
    test(`${what} ${it.id} gives ${it.right}`, async () => {
      rig.answer = () => it.wire;
      const input = JSON.stringify({ ...it.input, url: rig.http.url(it.path) });
      assertRightReply(it, await rig.device.sendText(`"tool":"${it.tool}","input":${input}`));
    });
  }
}

/** The cases of the reference data that may lie beside the checkout. */
export function declareSharedChecks(test, rig) {
  for (const folder of ["documents", "replies"]) {
    const read = (name) => readShared(`${folder}/${name}`);
    if (read("cases.json")) declareCases(test, rig, `among the shared ${folder},`, casesIn(read));
    else skipped(`the shared ${folder}`, "the reference data is absent");
  }
}

export function declareReplyChecks(test, rig) {
  declareCases(test, rig, "the reply", REPLY_CASES);

  test("deflate, and gzip in several members or with padding, are read", async () => {
    const [first, second] = ["first part, ".repeat(200), "second part"];
    const zeros = new Uint8Array(1500);
    for (const [coding, body] of [
      ["deflate", deflateSync(first + second)],
      ["Deflate", deflateRawSync(first + second)],
      ["gzip", concat(gzipSync(first), gzipSync(""), gzipSync(second))],
      ["gzip", concat(gzipSync(first + second), zeros)],
      ["gzip", concat(gzipSync(first), zeros, gzipSync(second), zeros)],
      ["utf-8, gzip", gzipSync(first + second)],
    ]) {
      const result = await rig.fetch(reply(body, { "Content-Encoding": coding }));
      assertHas(result, { body: first + second, truncated: false }, coding);
    }
    const cut = deflateSync(first).subarray(0, -6);
    assertHas(await rig.fetch(reply(cut, { "Content-Encoding": "deflate" })), { code: "RequestFailed" });
  });

  test("a gzipped sitemap is read under any type, but not a gzip file in it", async () => {
    const packed = gzipSync("<urlset><url><loc>https://a.test/é</loc></url></urlset>");
    const sitemapOf = (body, type) => {
      rig.answer = () => reply(body, { "Content-Type": type });
      return rig.call("web_fetch", { url: rig.http.url(), mode: "sitemap" });
    };
    for (const type of ["application/gzip", "application/octet-stream", "text/xml"]) {
      assertHas(await sitemapOf(packed, type), { body: [{ loc: "https://a.test/é" }] }, type);
    }
    assertHas(await sitemapOf(gzipSync(packed), "application/gzip"), { code: "ExtractionFailed", error: /binary/ });
  });
}
