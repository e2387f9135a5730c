import type { Command } from "commander";
import type { Session } from "../../simulator/session";
import { type Io, printJson, readText, warn } from "../io";
import { Reporter } from "../reporter";
import { addDeviceOptions, type DeviceOptions, withDevice } from "./device-options";

/** A bad stored entry allows nothing, which the owner should hear of even when a call passes. */
export async function warnOfStoredProblems(session: Session, io: Io): Promise<void> {
  const { problems = [] } = await session.request({ command: "policy" });
  for (const problem of problems as string[]) warn(io, problem);
}

async function call(tool: string, source: string, options: DeviceOptions & { verbose?: true }, io: Io): Promise<void> {
  const input = source === "-" || source.startsWith("@") ? await readText(source.replace(/^@/, ""), io) : source;
  const reporter = new Reporter(io, options.verbose);
  const result = await withDevice(options, io, async (session, signal) => {
    await warnOfStoredProblems(session, io);
    signal.throwIfAborted();
    return session.request({ tool, input, ...reporter.wanted }, { onEvent: reporter.show, signal });
  }).finally(() => reporter.clear());
  printJson(io, result);
  io.exitCode = result.error ? 1 : 0;
}

export function addCallCommand(program: Command, io: Io): void {
  addDeviceOptions(program.command("call"))
    .description("make one tool call on the virtual device or a board, and print its result as JSON")
    .argument("<tool>", "such as http_request")
    .argument("<input>", "JSON, @file, or - for stdin")
    .option("--verbose", "show each step on stderr")
    .action((tool, source, options) => call(tool, source, options, io));
}
