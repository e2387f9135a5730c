// Scores `article` on labelled pages. See docs/web-fetch.md.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Command, Option } from "commander";
import { charsets } from "../hosts/node/charsets";
import { allPages, HTML, serving } from "../test/modules/web-fetch/support";

interface Labels {
  readonly file: string;
  readonly with: readonly string[];
  readonly without: readonly string[];
}

const LINK = /\[((?:\\.|[^[\]\\])*)\]\((?:<[^>]*>|[^)\s]*)\)/g;
const RUN_LETTERS = 16;

const tidy = (text: string): string => text.replace(/\s+/g, " ").trim();
const letters = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
const show = (figures: Record<string, number>): string =>
  Object.entries(figures)
    .map(([name, value]) => `${name} ${value.toFixed(3)}`)
    .join(", ");

/** The whole answer, with links as their words alone. A failure is an empty one. */
async function answerOf(page: Uint8Array, mode = "article"): Promise<string> {
  const device = serving(page, HTML, { size: 65536, ports: { charsets } });
  const pages = await allPages(device, { mode, max_body_bytes: 65535 }).catch(() => []);
  return pages.join("").replace(LINK, (_, label: string) => label.replace(/\\([[\]])/g, "$1"));
}

/** trafilatura's measure: how many of the passages that belong to the article, and of those that do not, are in it. */
async function scorePassages(folder: string, half?: "even" | "odd"): Promise<void> {
  const all = Object.values<Labels>(JSON.parse(readFileSync(join(folder, "evaldata.json"), "utf8")));
  const entries = all.filter((_, index) => !half || index % 2 === Number(half === "odd"));
  let [right, wrong, missed] = [0, 0, 0];
  for (const labels of entries) {
    const path = ["cache", "eval"].map((name) => join(folder, name, labels.file)).find(existsSync) as string;
    const article = tidy(await answerOf(readFileSync(path)));
    const found = (passages: readonly string[]): number => passages.filter((it) => article.includes(tidy(it))).length;
    right += found(labels.with);
    missed += labels.with.length - found(labels.with);
    wrong += found(labels.without);
  }
  const [precision, recall] = [right / (right + wrong), right / (right + missed)];
  const F = (2 * precision * recall) / (precision + recall);
  console.log(
    `${entries.length} pages: ${show({ precision, recall, F })} (${right} right, ${wrong} wrong, ${missed} missed)`,
  );
}

function runsOf(text: string): Set<string> {
  return new Set(Array.from({ length: text.length - RUN_LETTERS + 1 }, (_, at) => text.slice(at, at + RUN_LETTERS)));
}

/** Agreement with Readability's expected output, as means over the pages. */
async function scoreAgreement(folder: string): Promise<void> {
  let [count, recall, precision] = [0, 0, 0];
  for (const name of readdirSync(folder)) {
    const html = readFileSync(join(folder, name, "expected.html"), "utf8");
    const expected = runsOf(letters(await answerOf(Buffer.from(html.replace(/<[^>]*>/g, " ")), "text")));
    if (expected.size < 200) continue;
    const found = runsOf(letters(await answerOf(readFileSync(join(folder, name, "source.html")))));
    const shared = [...found].filter((run) => expected.has(run)).length;
    count++;
    recall += shared / expected.size;
    precision += shared / (found.size || 1);
  }
  console.log(`${count} pages: ${show({ precision: precision / count, recall: recall / count })}`);
}

void new Command()
  .argument("<folder>", "trafilatura's tests/, or Readability's test/test-pages/")
  .addOption(new Option("--half <which>", "of trafilatura's entries, counting from 0").choices(["even", "odd"]))
  .action((folder: string, { half }: { half?: "even" | "odd" }) =>
    existsSync(join(folder, "evaldata.json")) ? scorePassages(folder, half) : scoreAgreement(folder),
  )
  .parseAsync();
