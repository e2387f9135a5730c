import { readFileSync } from "node:fs";
import { Command, CommanderError } from "commander";
import { Failure, messageOf } from "../modules/base/failure";
import { sourcePath } from "../simulator/engines/sources";
import { addAuditCommand } from "./commands/audit";
import { addBackupCommands } from "./commands/backup";
import { addCallCommand } from "./commands/call";
import { addCheckCommand } from "./commands/check";
import { addConsoleCommand } from "./commands/console";
import { addFleetCommand } from "./commands/fleet";
import { addMcpCommand } from "./commands/mcp";
import { addNvsCommand } from "./commands/nvs";
import { addPolicyCommand } from "./commands/policy";
import { addProvisionCommand } from "./commands/provision";
import { addRunCommand } from "./commands/run";
import { addToolsCommand } from "./commands/tools";
import { Interrupted } from "./interrupt";
import { type Io, oneLine, UsageError } from "./io";

const COMMANDS = [
  addCallCommand,
  addToolsCommand,
  addPolicyCommand,
  addCheckCommand,
  addAuditCommand,
  addConsoleCommand,
  addMcpCommand,
  addRunCommand,
  addNvsCommand,
  addProvisionCommand,
  addBackupCommands,
  addFleetCommand,
];

function version(): string {
  return JSON.parse(readFileSync(sourcePath("package.json"), "utf8")).version;
}

function missingCommand(parent: Command): string {
  return `error: missing or unknown command. Give one of ${parent.commands.map((it) => it.name()).join(", ")}, or --help.\n`;
}

export function createProgram(io: Io): Command {
  const program = new Command("porthole")
    .description("Guarded network tools for LLM agents on an ESP32: a simulator, and provisioning.")
    .version(version())
    .exitOverride()
    .configureOutput({
      writeOut: (text) => io.stdout.write(text),
      // Commander would answer a missing command with a page of help here. `missingCommand` says it in a line.
      writeErr() {},
      outputError: (text) => io.stderr.write(`${oneLine(text)}\n`),
    })
    .addHelpText("beforeAll", ({ error, command }) => {
      if (error) io.stderr.write(missingCommand(command));
      return "";
    });
  for (const add of COMMANDS) add(program, io);
  return program;
}

/** Runs the `porthole` command and gives its exit status. */
export async function main(args: string[], streams: Io): Promise<number> {
  const io = { ...streams };
  try {
    await createProgram(io).parseAsync(args, { from: "user" });
    return Number(io.exitCode ?? 0);
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode ? 2 : 0;
    if (error instanceof Interrupted) return 1;
    const hint = error instanceof Failure ? error.hint : "";
    io.stderr.write(`error: ${oneLine(`${messageOf(error)} ${hint}`)}\n`);
    return error instanceof UsageError || (error instanceof Failure && error.code === "InvalidPolicy") ? 2 : 1;
  }
}
