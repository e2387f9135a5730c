// The longest turn of the calls that are the likeliest to hold the app. The other rows give their own calls' turns.
import { gzipSync } from "node:zlib";
import { storeManyFiles } from "../../test/chip/rig/files";
import { type Figure, isChosen, KB, type Options } from "../figure";
import { hubList, jsonJob, pageJob, readerJob, repeated, shared, skipJob } from "./jobs";
import { feed, page } from "./scaling";
import { type Job, Session } from "./session";
import { count, longestTurn } from "./speed";

const BYTES = 40 * KB;
const FILES = 600;

const dense = (piece: string): string => repeated(BYTES, () => piece).join("");
const runaway = (jq: string): Job => ({ ...jsonJob({ jq }, "0"), expected: { error: /too many steps/ } });
const crawl = (body: Job["body"]): Job => ({
  ...readerJob({ traverse: { max_pages: 3 } }, "text/html", body),
  expected: { status: 200, code: undefined },
});

const JOBS: Record<string, () => Job> = {
  "a runaway filter": () => runaway("last(range(1e9))"),
  "a runaway pattern": () => runaway('"a" * 40 | test("^(a+)+b")'),
  "a runaway comparison": () => runaway("reduce range(60) as $i (.; [., .]) | . == ."),
  "a long filter": () => jsonJob({ jq: `[${Array(4).fill('(.a |= gsub("(?<x>a)"; .x)).a')}]` }, '{"a":"a"}'),
  "a filter with a long path": () => jsonJob({ jq: ".a".repeat(100) }, "null"),
  "a filter that sorts all": () => jsonJob({ jq: "map(.state | tonumber / 7) | sort | .[1:] | length" }, hubList()),
  "a filter that sorts": () => jsonJob({ jq: "map(.state) | sort | unique | length" }, hubList(), { body: 40 }),
  "a crawl": () => crawl(page(BYTES)),
  "a crawl of wikipedia": () => crawl(shared("html/wikipedia/source.html")),
  "a dense feed": () => readerJob({ mode: "feed", offset: 2 ** 31 - 1 }, "application/rss+xml", feed(BYTES)),
  "a dense page": () => pageJob({ mode: "markdown" }, dense("<li><a href=../a>b</a>")),
  "a gzip bomb": () => ({ ...skipJob(10 * BYTES), body: gzipSync(skipJob(10 * BYTES).body), encoding: "gzip" }),
  "list_files, the last of 600": () => ({
    ...readerJob({ offset: FILES - 5 }, "", ""),
    tool: "list_files",
    isLocal: true,
    expected: { truncated: false },
  }),
};

export async function* turns(options: Options): AsyncGenerator<Figure> {
  for (const [label, make] of Object.entries(JOBS)) {
    if (!isChosen(options, label)) continue;
    const session = await Session.open(options);
    const job = make();
    if (job.tool === "list_files") await storeManyFiles(session.device, FILES);
    const meters = await session.call(label, job);
    session.device.switchOff();
    yield { ...longestTurn(meters), label: `Longest turn: ${label}`, note: `of ${count(meters.instructions)}` };
  }
}
