import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { sourcePath } from "../../simulator/engines/sources";

const PAGES = readdirSync(sourcePath("docs"))
  .filter((name) => name.endsWith(".md"))
  .map((name) => `docs/${name}`);

const read = (path) => readFileSync(sourcePath(path), "utf8");
const prose = (page) => read(page).replace(/^ *```.*?^ *```$/gms, "");
const captures = (text, pattern) => [...text.matchAll(pattern)].map(([, capture]) => capture);
const linksIn = (page) => captures(prose(page).replace(/`[^`\n]*`/g, ""), /\]\((?!https?:)([^)]+)\)/g);

/** As GitHub makes them from the headings, and as TypeDoc writes them out. */
function anchorsIn(page) {
  const headings = captures(prose(page).toLowerCase(), /^#+ (.*)$/gm);
  const written = captures(prose(page), /<a id="([^"]+)">/g);
  return [...headings.map((it) => it.replace(/[^\w -]/g, "").replace(/ /g, "-")), ...written];
}

function leadsSomewhere(page, link) {
  const [path, anchor] = link.split("#");
  const target = path ? join(dirname(page), path) : page;
  return existsSync(sourcePath(target)) && (!anchor || anchorsIn(target).includes(anchor));
}

test("every link in the manual leads to a file, and to a heading in it", () => {
  const broken = ["README.md", "CHANGELOG.md", ...PAGES].flatMap((page) =>
    linksIn(page)
      .filter((link) => !leadsSomewhere(page, link))
      .map((link) => `${page}: ${link}`),
  );
  assert.equal(broken, []);
});

test("the README links to every page", () => {
  const linked = linksIn("README.md");
  assert.equal(
    PAGES.filter((page) => !linked.includes(page)),
    [],
  );
});

test("the table of errors has the codes that the source has", () => {
  const [union] = captures(read("modules/base/failure.ts"), /type FailureCode =([^;]*);/g);
  const firstColumn = captures(read("docs/errors.md"), /^\|([^|]*)\|/gm).join();
  assert.equal(captures(firstColumn, /`(\w+)`/g).sort(), captures(union, /"(\w+)"/g).sort());
});

test.run();
