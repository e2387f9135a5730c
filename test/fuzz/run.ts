// `npm run fuzz`. See docs/testing.md.
import { Argument, Command, InvalidArgumentError } from "commander";
import { printable } from "../../cli/io";
import { TARGETS } from "./all-targets";
import { fuzz, workerScript } from "./fuzz";
import { replayCommand, trial } from "./trial";

function positive(text) {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError("It must be a whole number from 1 to 999999999.");
  return Number(text);
}

async function replay(name, seed) {
  const show = (input) => console.log(printable(JSON.stringify(Buffer.from(input).toString("latin1"))));
  console.log(`${name}: ${(await trial(TARGETS[name], seed, show)) ? "accepted" : "refused"}`);
}

async function run(names, { inputs, seed: first }) {
  const script = workerScript();
  const total = { inputs: 0, findings: 0 };
  for (const name of names) {
    const report = await fuzz(script, name, { first, count: Math.ceil(inputs / names.length) });
    console.log(`${name.padEnd(12)} ${report.inputs} inputs, ${report.accepted} accepted`);
    for (const { seed, problem } of report.findings) {
      console.log(`  ${printable(problem.slice(0, 300))}\n    ${replayCommand(name, seed)}`);
    }
    total.inputs += report.inputs;
    total.findings += report.findings.length;
  }
  console.log(`\n${total.inputs} inputs, ${total.findings} findings`);
  process.exitCode = total.findings ? 1 : 0;
}

new Command("npm run fuzz --")
  .addArgument(new Argument("[target...]", "the parsers to try; all by default").choices(Object.keys(TARGETS)))
  .option("--inputs <count>", "how many inputs in all", positive, 1_000_000)
  .option("--seed <number>", "the first seed", positive, 1)
  .option("--replay <seed>", "show that seed's input, a character for each byte, and run it alone", positive)
  .action(async (chosen, options) => {
    const names = chosen.length ? chosen : Object.keys(TARGETS);
    if (options.replay) for (const name of names) await replay(name, options.replay);
    else await run(names, options);
  })
  .parseAsync();
