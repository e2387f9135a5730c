import type { Call } from "./call";
import type { Schema } from "./schema";

/** The app gets an event for each call of a `notify` tool. */
export type Permission = "notify" | "autonomous";

/** What a tool does, in MCP's words. They are hints for a client, and enforce nothing. */
export interface ToolAnnotations {
  readonly title?: string;
  readonly readOnlyHint?: boolean;
  readonly destructiveHint?: boolean;
  readonly idempotentHint?: boolean;
  readonly openWorldHint?: boolean;
}

/** What `defineTool` makes. It is constant data, so that it stays in flash. */
export interface Tool {
  readonly name: string;
  readonly description: string;
  readonly permission: Permission;
  /** Each call changes something, so the registry gets it approved before the tool runs. */
  readonly writes: boolean;
  /** @internal */
  readonly input: Schema;
  /** @internal */
  readonly annotations: ToolAnnotations;
  /** @internal Its calls keep a parser in the script heap, and so need a larger share of it. */
  readonly readsDocuments?: boolean;
  /** @internal */
  timeoutMs(input: object): number;
  /** @internal Audits and counts the call, and gives the input that `approve` and `start` get. */
  admit(host: unknown, input: object, call: Call): object;
  /** @internal `host` is the registry's. Throws or rejects with a `Failure`. */
  start(host: unknown, input: object, call: Call): object | Promise<object>;
}
