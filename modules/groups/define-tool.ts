// The one way to make a tool, for an app's and for Porthole's own.
import { invalidInput, messageOf, quote } from "../base/failure";
import { deepFreeze } from "../base/freeze";
import { writeValue } from "../base/json/stream";
import type { Call } from "../call/call";
import { checkTimeout } from "../call/call-clock";
import { checkSchema, type InputOf } from "../call/input-schema";
import { isObject, type JsonSchema, type Schema } from "../call/schema";
import { CallSignal } from "../call/signal";
import type { Permission, Tool, ToolAnnotations } from "../call/tool";
import type { BodyPiece } from "../net/fetch/body";
import { fetchAs, type FetchInit } from "../net/fetch/fetch";
import type { FetchResponse } from "../net/fetch/response";
import type { Porthole } from "../porthole";
import { pageOf, type PageRange } from "./page";
import { ToolFiles } from "./tool-files";

/** What a tool may use during one call. None of it works once the call has ended. */
export interface ToolContext {
  /** `porthole.fetch`, held to the call's layer, deadline and limits. */
  fetch(url: string, init?: Omit<FetchInit, "layer">): Promise<FetchResponse>;
  readonly files: ToolFiles;
  /**
   * One page of `content`, as `http_request` gives a body: `{body, truncated, next_offset}`. Give it as the result, or spread
   * it into that. Its body stays outside the script heap, so the tool cannot read it.
   */
  page(content: BodyPiece, range?: PageRange): Promise<object>;
  /** Aborted at the deadline and on cancellation. */
  readonly signal: CallSignal;
}

/** @internal What one of Porthole's own tools gets in place of that. */
export interface BuiltInContext {
  readonly porthole: Porthole;
  readonly call: Call;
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

/**
 * @internal One of Porthole's own tools. Its schema may have the checker's own keywords, and it is trusted to audit its call,
 * to end its waits when that is aborted, and to give a result that can be written.
 */
export interface BuiltInDefinition<Input> extends Pick<
  ToolDefinition,
  "name" | "description" | "writes" | "permission"
> {
  readonly builtIn: true;
  readonly input: Schema;
  readonly annotations: ToolAnnotations;
  readonly readsDocuments?: boolean;
  readonly timeoutMs?: number | ((input: Input) => number);
  /** Runs before `approve` is asked, and gives the input that it and `run` get. */
  admit?(input: Input, porthole: Porthole, call: Call): Input;
  run(input: Input, context: BuiltInContext): object | Promise<object>;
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

function contextOf(porthole: Porthole, parent: Call, writes: boolean): ToolContext {
  function fetch(url: string, init: FetchInit = {}): Promise<FetchResponse> {
    // Without `id`, as the parent alone answers to that, and ends this with itself.
    const context = { ...parent.context, id: undefined, signal: init.signal, credential: init.credential };
    return fetchAs(porthole, { name: parent.tool, isAnnounced: false, context, parent }, url, init);
  }
  const page = (content: BodyPiece, range: PageRange = {}): Promise<object> => pageOf(porthole, parent, content, range);
  return { fetch, page, files: new ToolFiles(porthole, parent, writes), signal: new CallSignal() };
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

/** An app's code cannot be stopped, so the call stops waiting for it. */
function supervise(run: () => unknown, call: Call, signal: CallSignal): Promise<object> {
  return call
    .wait("the tool", (resolve, reject) => void new Promise((done) => done(run())).then(resolve, reject))
    .then(asResult, (error) => {
      if (call.aborted) signal.abort(call.aborted);
      throw error;
    });
}

/**
 * Checks a definition and gives the tool for `porthole.addTool`. Throws `InvalidInput` for a fault in it, such as a schema
 * keyword that would not be enforced. Called in a preloaded module's body, it leaves the tool in flash.
 */
export function defineTool<const Input extends JsonSchema = { type: "object" }>(given: ToolDefinition<Input>): Tool;
/** @internal */
export function defineTool<Input>(given: BuiltInDefinition<Input>): Tool;
export function defineTool(given: object): Tool {
  const definition = { ...given } as BuiltInDefinition<object> & Pick<ToolDefinition, "run">;
  const { name, description, input = { type: "object" }, writes = false, permission = "notify" } = definition;
  const { builtIn, annotations, readsDocuments, timeoutMs = DEFAULT_TIMEOUT_MS } = definition;
  if (!builtIn) {
    const fault = definitionFault(definition as ToolDefinition);
    if (fault) throw invalidInput(`The tool ${quote(String(name))} ${fault}.`, "Correct the tool's definition.");
    checkTimeout("timeoutMs", timeoutMs);
    checkSchema(name, input);
  }
  deepFreeze(definition);
  return deepFreeze({
    name,
    description,
    permission,
    writes,
    input: builtIn ? { ...input, omitsEmpty: true } : input,
    annotations: builtIn ? annotations : { ...annotations, readOnlyHint: !writes },
    readsDocuments,
    timeoutMs: typeof timeoutMs === "number" ? () => timeoutMs : timeoutMs,
    admit(porthole: Porthole, checked: object, call: Call) {
      if (!builtIn) porthole.oversight.admitLocal(call, writes);
      return definition.admit?.(checked, porthole, call) ?? checked;
    },
    start(porthole: Porthole, checked: object, call: Call) {
      if (builtIn) return definition.run(checked, { porthole, call });
      const context = contextOf(porthole, call, writes);
      return supervise(() => definition.run(checked, context), call, context.signal);
    },
  });
}
