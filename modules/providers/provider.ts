import type { CallContext } from "../call/call";
import type { ToolDescription } from "../call/registry";
import type { FetchResponse } from "../net/fetch/response";
import type { Porthole } from "../porthole";
import { callFor, type Outcome } from "./outcome";
import { type ModelReply, readReply, type TextListener } from "./reply";
import type { Draft, StreamReader } from "./streams/draft";

/** What is taken from a provider's tool call. It comes from a model, so any part may be missing. */
interface CallParts {
  readonly name?: unknown;
  readonly input?: unknown;
}

/** How one API spells a list of tools, a call and its result. */
export interface Shape<Tools, ToolCall, Reply> {
  /** How the API takes a result: as text unless given. */
  readonly takes?: "objects" | "both";
  list(tools: readonly ToolDescription[]): Tools;
  read(call: ToolCall): CallParts;
  reply(outcome: Outcome, call: ToolCall): Reply;
}

/** A device's tools as one LLM API wants them. */
export class Provider<Tools, ToolCall, Reply> {
  constructor(readonly shape: Shape<Tools, ToolCall, Reply>) {
    Object.freeze(shape);
    if (new.target === Provider) Object.freeze(this);
  }

  /** The `tools` of a request. */
  tools({ registry }: Porthole): Tools {
    return this.shape.list(registry.tools());
  }

  /** Runs one of the model's tool calls and gives what to send back. Always resolves, for a malformed call too. */
  async answer(porthole: Porthole, call: ToolCall, context?: CallContext): Promise<Reply> {
    call ??= {} as ToolCall;
    const { name, input } = this.shape.read(call);
    return this.shape.reply(await callFor(this.shape.takes ?? "text", porthole, name, input, context), call);
  }
}

/** @internal How one API spells a conversation. */
export interface Dialect<ToolCall> {
  /** A part of a stored history's path, so it must not change. */
  readonly name: string;
  /** The request's member that lists the messages. */
  readonly list: string;
  /** Where all results share a message: its JSON, up to the bracket of their list. */
  readonly results?: string;
  /** Where thinking and results are parts of a message: the member that lists them. */
  readonly parts?: string;
  prompt(text: string): object;
  startReader(draft: Draft<ToolCall>): StreamReader;
}

/** A provider that is a model's API, and so has replies to read. */
export class ModelProvider<Tools, ToolCall, Reply> extends Provider<Tools, ToolCall, Reply> {
  /** @internal */
  constructor(
    shape: Shape<Tools, ToolCall, Reply>,
    /** @internal */ readonly dialect: Dialect<ToolCall>,
  ) {
    super(shape);
    Object.freeze(dialect);
    Object.freeze(this);
  }

  /**
   * Reads a streamed reply to its end, and gives `onText` the answer as it comes. Rejects with a `Failure` for a status that
   * is no 2xx, an error in the stream, or a stream that ends early. Close the reply, or give it to `history.add`.
   */
  read(response: FetchResponse, onText?: TextListener): Promise<ModelReply<ToolCall>> {
    return readReply(response, this.dialect.startReader, onText);
  }
}
