// `npm run bench`. See docs/figures.md.
import { Argument, program } from "commander";
import { messageOf } from "../modules/base/failure";
import { formatFigure, type Options, type Row, Skipped } from "./figure";
import { bytecode } from "./rows/bytecode";
import { CHIP_ROWS } from "./rows/chip";
import { download } from "./rows/download";
import { smallCall } from "./rows/small-call";
import { work } from "./rows/work";

const ROWS: Record<string, Row> = {
  ...CHIP_ROWS,
  bytecode,
  "small-call": smallCall,
  download,
  work,
};

/** A missed target is a figure like any other. Only a row that could not be measured fails the run. */
async function runRows(names: string[], options: Options): Promise<void> {
  const chosen = names.flatMap((name) => (name === "chip" ? Object.keys(CHIP_ROWS) : name));
  for (const name of chosen.length ? chosen : Object.keys(ROWS)) {
    console.log(name);
    try {
      for await (const figure of ROWS[name](options)) console.log(formatFigure(figure));
    } catch (error) {
      console.log(`  ${error instanceof Skipped ? "skipped" : "FAILED"}: ${messageOf(error)}`);
      if (!(error instanceof Skipped)) process.exitCode = 1;
    }
  }
}

program
  .name("npm run bench --")
  .description("Measures RAM, flash and CPU.")
  .addArgument(new Argument("[rows...]", "default: all").choices(["chip", ...Object.keys(ROWS)]))
  .option("--chip-build <folder>", "for the chip rows: an ESP32-C3 build of hosts/firmware")
  .option("--debug-build <folder>", "for chip-image: the same with -d")
  .option("--only <text>", "for the chip rows that measure several calls: those whose label has this text")
  .option("--profile", "for the chip rows: say where each call's instructions went")
  .option("--fetch-peer <program>", "for small-call: runs the SDK's fetch, given REPLY_FILE CALLS ROUNDS")
  .option("--download-peer <program>", "for download: given -o FILE URL, as curl is")
  .option("--update-baseline", "for work: keep its counts as those that the tests expect")
  .action(runRows)
  .parseAsync();
