// An app's own tool, as one of the registry's.
import { Failure, invalidInput, messageOf, quote } from "../base/failure";
import { deepFreeze } from "../base/freeze";
import { writeValue } from "../base/json/stream";
import { ToolFiles } from "../files/tool-files";
import { checkTimeout, fetchAs, type FetchInit } from "../net/fetch/fetch";
import type { FetchResponse } from "../net/fetch/response";
import type { Porthole } from "../porthole";
import type { Call } from "./call";
import { checkSchema, type InputOf } from "./input-schema";
import type { Permission, Tool, ToolAnnotations } from "./registry";
import { isObject, type JsonSchema, type Schema } from "./schema";
import { CallSignal } from "./signal";

/** What a tool may use during one call. None of it works once the call has ended. */
export interface ToolContext {
  /** `porthole.fetch`, held to the call's layer, deadline and limits. */
  fetch(url: string, init?: Omit<FetchInit, "layer">): Promise<FetchResponse>;
  readonly files: ToolFiles;
  /** Aborted at the deadline and on cancellation. */
  readonly signal: CallSignal;
}

export interface ToolDefinition<Input extends JsonSchema = JsonSchema> {
  /** Up to 64 letters, digits, `_` and `-`, starting with a letter or `_`: what every provider takes. */
  readonly name: string;
  readonly description: string;
  /** An object's schema. Without one, the tool takes no fields. */
  readonly input?: Input;
  /** It changes something, so `approve` is asked before it runs. */
  readonly writes?: boolean;
  /** The call's deadline: 15 seconds unless given. */
  readonly timeoutMs?: number;
  /** `notify` unless given: each call is an event. */
  readonly permission?: Permission;
  /** For MCP clients. `readOnlyHint` follows from `writes`. */
  readonly annotations?: Omit<ToolAnnotations, "readOnlyHint">;
  /** Gives an object; anything else comes back as `{result}`, and nothing as `{}`. Throw a `Failure` to explain one. */
  run(input: InputOf<Input>, context: ToolContext): unknown;
}

const DEFAULT_TIMEOUT_MS = 15_000;
const NAME = /^[a-z_][\w-]{0,63}$/i;
const OPTIONS = "name description input writes timeoutMs permission annotations run";

function definitionFault(definition: ToolDefinition): string | undefined {
  const { name, description, writes = false, permission = "notify", run } = definition;
  // A misspelt `writes` would skip the approval.
  const unknown = Object.keys(definition).find((key) => !OPTIONS.split(" ").includes(key));
  if (unknown) return `has the unknown option ${quote(unknown)}`;
  if (typeof name !== "string" || !NAME.test(name)) return "needs a name of up to 64 letters, digits, _ and -";
  if (typeof description !== "string" || !description) return "needs a description";
  if (typeof writes !== "boolean") return "needs true or false for writes";
  if (permission !== "notify" && permission !== "autonomous") return "needs the permission notify or autonomous";
  return typeof run === "function" ? undefined : "needs a run function";
}

/** Before the tool runs, so that nothing has changed if the owner says no. */
export async function askApproval({ client }: Porthole, input: object, call: Call): Promise<void> {
  const asked = { tool: call.tool, method: "CALL", url: "", bodyBytes: 0, input };
  if (await client.isApproved(call, asked)) return client.gate.spend(call, "writes", 1);
  const hint = "Only the device's owner can approve it. Retrying will not help.";
  throw client.gate.refuse(call, new Failure("NotApproved", `The call of ${call.tool} was not approved.`, hint));
}

function contextOf(porthole: Porthole, parent: Call, writes: boolean): ToolContext {
  function fetch(url: string, init: FetchInit = {}): Promise<FetchResponse> {
    // Without `id`, as the parent alone answers to that, and ends this with itself.
    const context = { ...parent.context, id: undefined, signal: init.signal, credential: init.credential };
    return fetchAs(porthole, { name: parent.tool, permission: "autonomous", context, parent }, url, init);
  }
  return { fetch, files: new ToolFiles(porthole, parent, writes), signal: new CallSignal() };
}

/** An object that can be written as JSON, so that no provider meets one that cannot. */
function asResult(value: unknown): object {
  const isPlain = isObject(value) && typeof value.toJSON !== "function";
  const result = isPlain ? { ...value } : value === undefined ? {} : { result: value };
  try {
    writeValue(result, { writeText: () => true });
  } catch (error) {
    throw new Error(`its result is not JSON: ${messageOf(error)}`, { cause: error });
  }
  return result;
}

function runDefined(definition: ToolDefinition, porthole: Porthole, input: object, call: Call): Promise<object> {
  const context = contextOf(porthole, call, !!definition.writes);
  porthole.client.gate.admitLocal(call, !!definition.writes);
  const start = (resolve: (value: unknown) => void, reject: (error: unknown) => void): void => {
    call.mayHaveWritten ||= !!definition.writes;
    new Promise((done) => done(definition.run(input as never, context))).then(resolve, reject);
  };
  return Promise.resolve(definition.writes && askApproval(porthole, input, call))
    .then(() => call.wait("the tool", start))
    .then(asResult, (error) => {
      if (call.aborted) context.signal.abort(call.aborted);
      throw error;
    });
}

/**
 * Checks a definition and gives the tool for `porthole.addTool`. Throws `InvalidInput` for a fault in it, such as a schema
 * keyword that would not be enforced. Called in a preloaded module's body, it leaves the tool in flash.
 */
export function defineTool<const Input extends JsonSchema = { type: "object" }>(
  given: ToolDefinition<Input>,
): Tool<Porthole, InputOf<Input>> {
  const definition = { ...given } as unknown as ToolDefinition;
  const { name, description, input = { type: "object" }, writes = false, permission = "notify" } = definition;
  const { timeoutMs = DEFAULT_TIMEOUT_MS } = definition;
  const fault = definitionFault(definition);
  if (fault) throw invalidInput(`The tool ${quote(String(name))} ${fault}.`, "Correct the tool's definition.");
  checkTimeout("timeoutMs", timeoutMs);
  checkSchema(name, input);
  deepFreeze(definition);
  return deepFreeze({
    name,
    description,
    permission,
    writes,
    input: input as Schema,
    annotations: { ...definition.annotations, readOnlyHint: !writes },
    timeoutMs: () => timeoutMs,
    run: (porthole: Porthole, checked: unknown, call: Call) =>
      runDefined(definition, porthole, checked as object, call),
  });
}
