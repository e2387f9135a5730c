// Scores the jq filter on files in the format of jq's own tests, or on a JSON list of {document, filters}.
// The right answers for such a list come from the jq that JQ names. Usage: ts-node bench/jq-score.ts FILE...
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { jq } from "../test/modules/extract/json/support";

interface Case {
  readonly filter: string;
  readonly input: string;
  readonly outputs: string[];
}

/** A case is a filter, an input and the outputs, a line each. Cases of filters that have to be refused are left out. */
function readTestFile(text: string): Case[] {
  return text
    .split(/\n\s*\n/)
    .map((block) => block.split("\n").filter((line) => line.trim() && !line.startsWith("#")))
    .filter((lines) => lines.length > 1 && !lines[0].startsWith("%%FAIL"))
    .map(([filter, input, ...outputs]) => ({ filter, input, outputs }));
}

function readFilterList(text: string): Case[] {
  return (JSON.parse(text) as { document: unknown; filters: string[] }[]).flatMap(({ document, filters }) =>
    filters.map((filter) => {
      const input = JSON.stringify(document);
      const { stdout, status } = spawnSync(process.env.JQ ?? "jq", ["-c", filter], {
        input,
        encoding: "utf8",
        timeout: 5000,
      });
      if (status !== 0) throw new Error(`jq cannot run ${filter}`);
      return { filter, input, outputs: stdout.trimEnd().split("\n").filter(Boolean) };
    }),
  );
}

function parse(json: string): unknown {
  return JSON.parse(json.replace(/-?\bnan\b(?!")/gi, "null"), (_name, value) => (value === 0 ? 0 : value));
}

/** With `, empty` the answer is an array of the outputs, however many there are. Without it, it has to be that or the one output. */
function judge({ filter, input, outputs }: Case): [verdict: "right" | "refused" | "wrong", answer: string] {
  const answer = jq(filter, input);
  if (/^(InvalidInput|ExtractionFailed): /.test(answer)) return ["refused", answer];
  const expected = outputs.map(parse);
  const all = jq(`(${filter}\n), empty`, input);
  const isAllRight = all.startsWith("InvalidInput") || (all[0] === "[" && isDeepStrictEqual(parse(all), expected));
  const isRight = isDeepStrictEqual(parse(answer), expected) || isDeepStrictEqual([parse(answer)], expected);
  return [isRight && isAllRight ? "right" : "wrong", answer];
}

for (const path of process.argv.slice(2)) {
  const cases = (path.endsWith(".json") ? readFilterList : readTestFile)(readFileSync(path, "utf8"));
  const counts = { right: 0, refused: 0, wrong: 0 };
  for (const it of cases) {
    const [verdict, answer] = judge(it);
    counts[verdict]++;
    if (verdict !== "right")
      console.log(`${verdict}: ${it.filter}  on ${it.input.slice(0, 80)}\n    ${answer.slice(0, 200)}`);
  }
  console.log(`${path}: ${counts.right} of ${cases.length} right, ${counts.refused} refused, ${counts.wrong} wrong`);
  if (counts.wrong) process.exitCode = 1;
}
