import type { Command } from "commander";
import { type Io, warn } from "../io";
import { Reporter } from "../reporter";
import { warnOfStoredProblems } from "./call";
import { addDeviceOptions, type DeviceOptions, withDevice } from "./device-options";

async function serve(version: string, options: DeviceOptions & { verbose?: true }, io: Io): Promise<void> {
  // The MCP SDK takes longer to load than most commands take to run.
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  const { serveMcp } = require("../../simulator/mcp") as typeof import("../../simulator/mcp");
  await withDevice({ ...options, staysOn: true }, io, async (session, signal) => {
    await warnOfStoredProblems(session, io);
    await serveMcp(session, {
      version,
      input: io.stdin,
      output: io.stdout,
      signal,
      onStep: options.verbose && new Reporter(io).show,
      onError: (error) => warn(io, error.message.replace(/\s+/g, " ")),
    });
  });
}

export function addMcpCommand(program: Command, io: Io): void {
  addDeviceOptions(program.command("mcp"))
    .description("serve the tools of the virtual device or a board over MCP on stdio")
    .option("--verbose", "show each step of each call on stderr")
    .action((options) => serve(program.version() as string, options, io));
}
