import { test } from "uvu";
import * as assert from "uvu/assert";
import { encodeUtf8 } from "../../../modules/base/text/utf8";
import { useCredentials } from "../../../modules/credentials/credentials";
import { registerFilesGroup } from "../../../modules/groups/cap_files";
import { calendar, calendarEvent, DENTIST } from "../../support/calendar";
import { assertHas } from "../../support/fake-device";
import { allPages, JSON_TYPE, serving } from "./support";

const PLAIN = { "Content-Type": "text/plain; charset=utf-8" };

/** Numbered lines, with `marks` at the end of some. */
const lines = (from, to, marks = {}) =>
  Array.from({ length: to - from }, (_, at) => `line ${from + at}${marks[from + at] ?? ""}\n`).join("");
const passage = (text, part) => `[offset ${encodeUtf8(text.slice(0, text.indexOf(part))).length}]\n${part}`;
const find = (text, words, input = {}) => serving(text, PLAIN).fetch({ find: words, ...input });

test("an event comes whole from a long calendar, though its word is folded", async () => {
  const text = calendar();
  assert.ok(text.length > 120_000 && !text.includes("Dentist"));
  const device = serving(text, { "Content-Type": "text/calendar" });
  registerFilesGroup(device.porthole);
  device.files.put("a.ics", text);
  const expected = { body: passage(text, DENTIST), truncated: false };
  assertHas(await device.fetch({ find: "dentist" }), { ...expected, hint: undefined });
  assert.equal(await device.call("read_file", { path: "a.ics", find: "DENTIST room" }), expected);
  assertHas(await device.fetch({ find: '"team meeting 117"' }), { body: passage(text, calendarEvent(117)) });
  device.assertReleased();
});

test("a passage has four lines on each side, and passages that overlap are one", async () => {
  const marks = { 1: " Pump", 20: " pumps", 27: " PUMP", 59: " pump" };
  const text = lines(0, 60, marks);
  const expected = [lines(0, 6, marks), lines(16, 32, marks), lines(55, 60, marks)].map((it) => passage(text, it));
  for (const size of [1, 7, 4096]) {
    assertHas(await serving(text, PLAIN, { size }).fetch({ find: "pump" }), { body: expected.join("\n") });
  }
});

test("a long line is cut between characters, and the cuts are marked", async () => {
  const side = "日".repeat(133);
  const { body } = await find(`${"日".repeat(3000)}needle${"日".repeat(3000)}`, "needle");
  assert.is(body, `[offset ${9000 - 399}]\n…${side}needle${side}日…`);
});

test("case is ignored beyond ASCII, and a phrase spans any white space", async () => {
  for (const [text, words] of [
    ["Zahnarzt in MÜNCHEN", "münchen"],
    ["в москве", "МОСКВЕ"],
    ["οδος", "ΟΔΟΣ"],
    ["ΟΔΟΣ", "οδος"],
    ["İZMİR", "izmir"],
    ["𐐀", "𐐨"],
    ["Ann’s", "ann's"],
    ["north\u00a0 \r\n  house", '"North  house"'],
    ["aaab", "aab"],
    ["costs 1,609 (a.*)", "1,609, (a.*)"],
    ['a 12" pipe', '12" pipe'],
  ]) {
    assertHas(await find(text, words), { body: `[offset 0]\n${text}`, hint: undefined }, words);
  }
  assertHas(await find("north of the house", '"north house"'), { body: "" });
});

test("of several words, only the passages with the most are given, and a hint says if that is not all", async () => {
  const marks = { 5: " valve", 20: " pump", 40: " valve", 42: " pump", 60: " pump" };
  const text = lines(0, 70, marks);
  const body = passage(text, lines(36, 47, marks));
  assertHas(await find(text, "pump valve"), { body, hint: undefined });
  assertHas(await find(text, "pump, valve|heater"), { body, hint: /all 3 words. These have 2/ });
  // The page was full of lesser passages by then.
  assertHas(await find(text, "pump valve", { max_body_bytes: body.length + 3 }), { body, truncated: false });
});

test("no match says so", async () => {
  assertHas(await find("hay", "needle"), { body: "", truncated: false, hint: /^No match in 3 bytes/ });
  assertHas(await find("", "needle"), { body: "", truncated: false, hint: /no text/ });
  assertHas(await find("needle", "needle", { offset: 6 }), { body: "", hint: /after offset/ });
  assertHas(await find("needle", "needle", { max_body_bytes: 9 }), { truncated: true, hint: /Raise max_body_bytes/ });
});

test("pages hold whole passages, and a passage that is longer than a page is cut", async () => {
  const marks = Object.fromEntries(Array.from({ length: 30 }, (_, at) => [at * 20, " é pump"]));
  const device = serving(lines(0, 600, marks), PLAIN);
  const pages = await allPages(device, { find: "pump", max_body_bytes: 500 });
  assert.ok(pages.length > 5);
  assert.is(pages.join("\n"), (await device.fetch({ find: "pump" })).body);
  const cut = await allPages(device, { find: "line", max_body_bytes: 2500 });
  assert.is(cut.map((page) => page.replace(/^\[offset \d+\]\n…?|…$/g, "")).join(""), lines(0, 600, marks));
});

test("in every text mode, a passage's offset leads to it", async () => {
  const paragraph = (at) =>
    `<p>The é <b>${at === 90 ? "Needle" : "hay"}</b> of row ${at} ${"lies in the barn, ".repeat(5)}</p>`;
  const html = `<div hidden>needle</div><h1>Barn</h1>${Array.from({ length: 120 }, (_, at) => paragraph(at)).join("")}`;
  const json = JSON.stringify(Object.fromEntries([..."abcdefgh", "Needle", "z"].map((name) => [name, 1])));
  for (const [device, input] of [
    ...["markdown", "text", "article", "raw"].map((mode) => [serving(html.slice(mode === "raw" ? 24 : 0)), { mode }]),
    [serving(html), { selector: "p" }],
    [serving(json, JSON_TYPE), { mode: "outline" }],
  ]) {
    const { body } = await device.fetch({ ...input, find: "needle" });
    const [, offset, text] = /^\[offset (\d+)\]\n…?([^…]*)…?$/.exec(body);
    assert.ok(offset > 0 && text.includes("Needle") && text.length < 900, body);
    assert.ok((await device.fetch({ ...input, offset })).body.startsWith(text), body);
    assertHas(await device.fetch({ ...input, offset, find: "needle" }), { body });
    device.assertReleased();
  }
});

test("a part of a secret is not found", async () => {
  const device = serving("the key is made-up-long-key.", PLAIN);
  useCredentials(device.porthole).add({ host: "a.test", secret: "made-up-long-key" });
  registerFilesGroup(device.porthole);
  device.files.put("a", "the key is made-up-long-key.");
  for (const call of [device.fetch, (input) => device.call("read_file", { path: "a", ...input })]) {
    assert.equal(await call({ find: "made-u" }), await call({ find: "made-x" }));
    assert.match((await call({ find: "key" })).body, /^\[offset 0\]\nthe key is (?!made)/);
  }
});

test("what cannot be searched is refused before the request", async () => {
  const device = serving("", PLAIN, { serve: () => assert.unreachable() });
  for (const [input, error] of [
    [{ jq: "." }, /does not go with mode "jq"/],
    ...["links", "metadata", "feed", "sitemap"].map((mode) => [{ mode }, /is not text/]),
    [{ traverse: { max_pages: 2 } }, /takes no mode/],
    [{ find: ' "" ' }, /1 to 16 words/],
    [{ find: [..."abcdefghijklmnopq"].join(" ") }, /1 to 16 words/],
    [{ find: "a".repeat(129) }, /128 characters/],
  ]) {
    assertHas(await device.fetch({ find: "a", ...input }), { code: "InvalidInput", error });
  }
});

test.run();
