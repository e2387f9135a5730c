import { type Command, Option } from "commander";
import type { ToolDescription } from "../../modules/call/registry";
import { anthropic, gemini, mcp, openai, openaiResponses } from "../../modules/providers/shapes";
import { type Io, printJson } from "../io";
import { addDeviceOptions, ask, type DeviceOptions, withDevice } from "./device-options";

const FORMATS = { openai, "openai-responses": openaiResponses, anthropic, gemini, mcp };

export function addToolsCommand(program: Command, io: Io): void {
  addDeviceOptions(program.command("tools"))
    .description("print the tools as a model is told of them")
    .addOption(new Option("--format <api>", "the API whose shape to use").choices(Object.keys(FORMATS)).default("mcp"))
    .action(async (options: DeviceOptions & { format: keyof typeof FORMATS }) => {
      const { tools } = await withDevice(options, io, (session) =>
        ask<{ tools: ToolDescription[] }>(session, { command: "tools" }),
      );
      printJson(io, FORMATS[options.format].shape.list(tools));
    });
}
