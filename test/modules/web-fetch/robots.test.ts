import { test } from "uvu";
import * as assert from "uvu/assert";
import { Budget } from "../../../modules/base/memory/budget";
import { MAX_ROBOTS_BYTES, Robots } from "../../../modules/read/robots";
import { Workspace } from "../../../modules/read/store/workspace";
import { bytesOf } from "../../support/bytes";

const newRobots = () => new Robots("porthole", new Workspace(new Budget().lease()));

function read(text, size = 1024) {
  const robots = newRobots();
  const bytes = bytesOf(text);
  for (let at = 0; at < bytes.length; at += size) robots.write(bytes.subarray(at, at + size));
  robots.end();
  return robots;
}

function expectRules(text, allowed, forbidden) {
  for (const robots of [read(text), read(text, 1)]) {
    assert.equal(
      [...allowed, ...forbidden].filter((path) => robots.allows(path)),
      allowed,
      text,
    );
  }
}

test("the groups that name us replace the * groups, and add up", () => {
  const text =
    "Disallow: /stray\nUser-agent: *\nDisallow: /all\n\nuser-agent: other\nUSER-AGENT : Porthole/1.0 # us\r\n" +
    "Sitemap: /map\rDisallow: /one\nUser-agent: portholes\nDisallow: /theirs\nUser-agent: *\nDisallow: /late\n" +
    "User-agent: porthole\nDisallow:/two";
  expectRules(text, ["/stray", "/all", "/theirs", "/late"], ["/one", "/two/x"]);
  expectRules(
    "User-agent: *\nDisallow: /a\nUser-agent: b\nDisallow: /b\nUser-agent: *\nDisallow: /c",
    ["/b"],
    ["/a", "/c"],
  );
  expectRules("User-agent: *\nDisallow: /\nUser-agent: porthole\nDisallow:", ["/"], []);
  expectRules("<html>Not found</html>", ["/"], []);
});

test("the longest rule wins, and Allow wins a tie", () => {
  const text = "User-agent: *\nDisallow: /\nAllow: /docs\nDisallow: /docs/old\nDisallow: /tie\nAllow: /tie";
  expectRules(text, ["/docs/new", "/tie", "/robots.txt"], ["/", "/docs/old/1", "/Docs"]);
});

test("* matches anything, and $ the end of the path and query", () => {
  const text = "User-agent: *\nDisallow: /*.pdf$\nDisallow: /a*b*c\nDisallow: *?sort=\nDisallow: /cost$5";
  expectRules(
    text,
    ["/x.pdf?v", "/x.pdfs", "/acb", "/x/abc", "/cost"],
    ["/x.pdf.pdf", "/a/b/c/", "/?sort=1", "/cost$5"],
  );
});

test("spellings of one path match each other", () => {
  const text = "User-agent: *\nDisallow: /é😀\nDisallow: /%62ar\nDisallow: /a%2fb\nDisallow: /star%2A";
  expectRules(text, ["/a/b", "/starry"], ["/%c3%a9%F0%9F%98%80", "/bar", "/b%61r", "/a%2Fb", "/star*"]);
});

test("a pattern of many stars is matched without backtracking", () => {
  expectRules(`User-agent: *\nDisallow: /${"*a".repeat(100)}b`, [`/${"a".repeat(500)}`], [`/${"a".repeat(500)}b`]);
});

test("rules that do not fit forbid more, never less", () => {
  const paths = Array.from({ length: 400 }, (_, i) => `/private/${i * 7919}/${"x".repeat(30)}`);
  const long = `/long/${"y".repeat(3000)}`;
  const robots = read(`User-agent: *\n${[...paths, long].map((path) => `Disallow: ${path}\n`).join("")}`);
  assert.equal(
    [...paths, long, "/public"].filter((path) => robots.allows(path)),
    ["/public"],
  );
});

test("reading stops after 512 KiB", () => {
  const robots = newRobots();
  let pieces = 1;
  while (robots.write(bytesOf("#".repeat(1024)))) pieces++;
  assert.is(pieces * 1024, MAX_ROBOTS_BYTES);
});

test.run();
