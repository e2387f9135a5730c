import { Command, CommanderError } from "commander";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Failure, messageOf } from "../modules/capability/failure";
import { addCallCommand } from "./commands/call";
import { addNvsCommand } from "./commands/nvs";
import { addPolicyCommand } from "./commands/policy";
import { addProvisionCommand } from "./commands/provision";
import { addToolsCommand } from "./commands/tools";
import { type Io, printable, UsageError } from "./io";

const COMMANDS = [addCallCommand, addToolsCommand, addPolicyCommand, addNvsCommand, addProvisionCommand];

function version(): string {
  // One folder up from the source, two from the build.
  const file = ["..", "../.."].map((up) => join(__dirname, up, "package.json")).find(existsSync);
  return JSON.parse(readFileSync(file as string, "utf8")).version;
}

function oneLine(text: string): string {
  return `${printable(text.trim().replace(/\s*\n\s*/g, " "))}\n`;
}

/** Runs the `porthole` command and gives its exit status. */
export async function main(args: string[], streams: Io): Promise<number> {
  const io = { ...streams };
  const program = new Command("porthole")
    .description("Guarded network tools for LLM agents on an ESP32: a simulator, and provisioning.")
    .version(version())
    .exitOverride()
    .configureOutput({
      writeOut: (text) => io.stdout.write(text),
      writeErr: (text) => io.stderr.write(text),
      outputError: (text, write) => write(oneLine(text)),
    });
  for (const add of COMMANDS) add(program, io);
  try {
    await program.parseAsync(args, { from: "user" });
    return Number(io.exitCode ?? 0);
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode ? 2 : 0;
    io.stderr.write(oneLine(`error: ${messageOf(error)} ${error instanceof Failure ? error.hint : ""}`));
    return error instanceof UsageError || (error instanceof Failure && error.code === "InvalidPolicy") ? 2 : 1;
  }
}
