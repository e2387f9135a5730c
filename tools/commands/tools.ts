import type { Command } from "commander";
import { type Io, printJson } from "../io";
import { addDeviceOptions, ask, type DeviceOptions, withDevice } from "./device-options";

export function addToolsCommand(program: Command, io: Io): void {
  addDeviceOptions(program.command("tools"))
    .description("print the tools as a model is told of them")
    .action(async (options: DeviceOptions) => {
      const { tools } = await withDevice(options, io, (session) =>
        ask<{ tools: object[] }>(session, { command: "tools" }),
      );
      printJson(io, tools);
    });
}
