import type { CallContext } from "../call/call";
import type { ToolDescription } from "../call/registry";
import type { JsonSchema } from "../call/schema";
import type { Porthole } from "../porthole";
import { callFor } from "./outcome";

/** A tool as stack-chan takes it. */
export interface PlainTool extends ToolDescription {
  readonly inputSchema: {
    readonly type: "object";
    readonly properties: Record<string, JsonSchema>;
    readonly required: string[];
  };
  /** Resolves to the result or the failure, as JSON. Never rejects. */
  execute(input: unknown): Promise<string>;
}

/** The tools that the model may see now. Each call of theirs has `context`. */
export function plainTools(porthole: Porthole, context?: CallContext): PlainTool[] {
  return porthole.registry.tools().map(({ name, description, inputSchema }) => ({
    name,
    description,
    inputSchema: { properties: {}, required: [], ...inputSchema } as PlainTool["inputSchema"],
    execute: (input) => callFor("text", porthole, name, input, context).then(({ text }) => text),
  }));
}
