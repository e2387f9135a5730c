// Runs libFuzzer on the core: `npm run fuzz:native -- [NAME...] [--seconds N] [--replay FILE]`.
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { fuzz, targetNames } from "./support/libfuzzer";

async function main(): Promise<void> {
  const options = { seconds: { type: "string", default: "60" }, replay: { type: "string" } } as const;
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  const names = targetNames().filter((name) => !positionals.length || positionals.some((it) => name.includes(it)));
  if (names.length === 0) throw new Error(`No target has such a name. There are: ${targetNames().join(", ")}.`);
  if (!(Number(values.seconds) >= 1)) throw new Error("--seconds needs a number from 1.");
  for (const name of names) {
    const runs = await fuzz(name, [`-max_total_time=${values.seconds}`], values.replay && resolve(values.replay));
    console.log(`${name}: ${runs} runs, no finding`);
  }
}

main().catch((error) => {
  console.error(error.message);
  process.exitCode = 1;
});
