import type { CallContext } from "../capability/call";
import type { ToolDescription } from "../capability/registry";
import type { Porthole } from "../porthole";
import { callFor, type Outcome } from "./outcome";

/** What is taken from a provider's tool call. It comes from a model, so any part may be missing. */
interface CallParts {
  readonly name?: unknown;
  readonly input?: unknown;
}

/** How one API spells a list of tools, a call and its result. */
export interface Shape<Tools, ToolCall, Reply> {
  /** The API takes a result as an object, not as text. */
  readonly takesObjects?: boolean;
  list(tools: readonly ToolDescription[]): Tools;
  read(call: ToolCall): CallParts;
  reply(outcome: Outcome, call: ToolCall): Reply;
}

/** A device's tools as one LLM API wants them. */
export class Provider<Tools, ToolCall, Reply> {
  constructor(readonly shape: Shape<Tools, ToolCall, Reply>) {
    Object.freeze(shape);
    Object.freeze(this);
  }

  /** The `tools` of a request. */
  tools({ registry }: Porthole): Tools {
    return this.shape.list(registry.tools());
  }

  /** Runs one of the model's tool calls and gives what to send back. Always resolves, for a malformed call too. */
  async answer(porthole: Porthole, call: ToolCall, context?: CallContext): Promise<Reply> {
    call ??= {} as ToolCall;
    const { name, input } = this.shape.read(call);
    return this.shape.reply(
      await callFor(this.shape.takesObjects ? "objects" : "text", porthole, name, input, context),
      call,
    );
  }
}
