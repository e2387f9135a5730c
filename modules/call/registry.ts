import {
  cancelled,
  Failure,
  type FailureCode,
  type FailureResult,
  invalidInput,
  quote,
  toResult,
} from "../base/failure";
import type { Budget } from "../base/memory/budget";
import type { Ports } from "../base/ports";
import type { AuditEntry } from "./audit";
import { type Call, type CallContext, notify } from "./call";
import { JsonResult } from "./result";
import type { ResultOf, ToolResults } from "./results";
import { Run } from "./run";
import { type JsonSchema, type Schema, toJsonSchema } from "./schema";
import { Slots } from "./slots";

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

/** Constant data, so that it stays in flash. `Host` is what its group is registered with. */
export interface Tool<Host = never, Input = never> {
  readonly name: string;
  readonly description: string;
  readonly permission: Permission;
  readonly input: Schema;
  /** Each call changes something, and is approved as a whole. */
  readonly writes?: boolean;
  /** Its calls keep a parser in the script heap, so a host may allow fewer of them at once. */
  readonly readsDocuments?: boolean;
  readonly annotations?: ToolAnnotations;
  /** The call's deadline, where that is not the input's `timeout_ms`. */
  timeoutMs?(input: Input): number;
  /** `input` has passed the schema. Throws a `Failure`. */
  run(host: Host, input: Input, call: Call): Promise<object>;
}

export interface Group<Host = never> {
  readonly name: string;
  readonly tools: readonly Tool<Host>[];
}

export interface GroupState {
  readonly name: string;
  readonly tools: string[];
  readonly enabled: boolean;
  readonly visible: boolean;
}

export interface ToolDescription {
  readonly name: string;
  readonly description: string;
  readonly inputSchema: JsonSchema;
  readonly annotations?: ToolAnnotations;
}

/** A tool's own result, or a failure, which alone has `error`. */
export type ToolResult = Partial<FailureResult> & Record<string, unknown>;

export type PortholeEvent =
  | (Partial<AuditEntry> & { readonly type: "call"; readonly tool: string; readonly code?: FailureCode })
  | (AuditEntry & { readonly type: "refusal"; readonly reason: string });

export type EventListener = (event: PortholeEvent, context: CallContext) => void;

interface Registration {
  readonly group: Group;
  readonly host: unknown;
  enabled: boolean;
  visible: boolean;
}

export class Registry {
  private readonly readers: Slots;
  private readonly runs: Run[] = [];
  private readonly registrations: Registration[] = [];

  constructor(
    private readonly ports: Ports,
    private readonly budget: Budget,
    private readonly onEvent?: EventListener,
    private readonly onEnd?: (call: Call, code?: FailureCode) => void,
    private readonly onUrl?: (call: Call, url: string) => void,
  ) {
    this.readers = new Slots(ports.limits.documentCalls ?? Infinity);
  }

  /** The calls that have not finished. */
  get calls(): Call[] {
    return this.runs.map((run) => run.call);
  }

  /** Registering a group again changes nothing. Of two enabled tools with one name, the earlier is listed and run. */
  register<Host>(group: Group<Host>, host: Host): void {
    if (this.registrations.some((it) => it.group.name === group.name)) return;
    this.registrations.push({ group, host, enabled: true, visible: true });
  }

  groups(): GroupState[] {
    return this.registrations.map(({ group, enabled, visible }) => {
      return { name: group.name, tools: group.tools.map((tool) => tool.name), enabled, visible };
    });
  }

  /** A disabled group's tools are neither listed nor run. */
  setEnabled(group: string, enabled: boolean): void {
    this.registration(group).enabled = enabled;
  }

  /** @internal False too for a group that is not registered. */
  isEnabled(group: string): boolean {
    return this.registrations.some((it) => it.enabled && it.group.name === group);
  }

  /** A hidden group's tools are not listed for the model, but still run when called by name. */
  setVisible(group: string, visible: boolean): void {
    this.registration(group).visible = visible;
  }

  /** What the model should be told it has. */
  tools(): ToolDescription[] {
    return this.listed().map(({ name, description, input, annotations }) => ({
      name,
      description,
      inputSchema: toJsonSchema(input, this),
      // A copy, since XS cannot stringify an object that lies in flash.
      ...(annotations && { annotations: { ...annotations } }),
    }));
  }

  /** `input` is JSON text or an object. Always resolves. A body is cut to what the script heap can take. */
  call<Name extends keyof ToolResults>(name: Name, input: unknown, context?: CallContext): Promise<ResultOf<Name>>;
  call(name: string, input: unknown, context?: CallContext): Promise<ToolResult>;
  call(name: string, input: unknown, context?: CallContext): Promise<ToolResult> {
    return new Promise((resolve) => this.start(name, input, context ?? {}, true, resolve));
  }

  /** The same, with the result as JSON that never lies in the script heap. Read it to its end, or close it. */
  callJson(name: string, input: unknown, context?: CallContext): JsonResult {
    return this.startJson(name, input, context ?? {});
  }

  /** @internal The same for a tool that is in no group and takes no input. */
  callUnlisted(tool: Tool, context: CallContext): JsonResult {
    return this.startJson(tool.name, "{}", context, tool);
  }

  /** Cancels the calls whose context has this `id`, or all calls. Returns how many there were. A token renewal that has been sent finishes first. */
  cancel(id?: string | number): number {
    const calls = this.calls.filter((call) => id === undefined || call.context.id === id);
    for (const call of calls) call.cancel();
    return calls.length;
  }

  private startJson(name: string, input: unknown, context: CallContext, unlisted?: Tool): JsonResult {
    let call: Call | undefined;
    const value = new Promise<object>((resolve) => {
      call = this.start(name, input, context, false, (result) => resolve(result ?? {}), unlisted);
    });
    return new JsonResult(value, () => {
      call?.abort(cancelled());
      if (this.calls.includes(call as Call)) void value.then(() => call?.lease.close());
      else call?.lease.close();
    });
  }

  private start(
    name: string,
    input: unknown,
    context: CallContext,
    asObjects: boolean,
    resolve: (result: ToolResult) => void,
    unlisted?: Tool,
  ): Call | undefined {
    const { ports, budget, runs, readers, onUrl } = this;
    const isNamed = (tool: Tool): boolean => tool.name === name;
    const owner = this.registrations.find((it) => it.enabled && it.group.tools.some(isNamed));
    const tool = unlisted ?? owner?.group.tools.find(isNamed);
    const onEnd = (result: ToolResult): void => {
      runs.splice(runs.indexOf(run), 1);
      if (asObjects) run.call.lease.close();
      notify(this.onEnd, run.call, result?.code);
      if (tool?.permission === "notify") {
        notify(this.onEvent, { type: "call", ...run.call.audit, tool: name, code: result?.code }, context);
      }
      resolve(result);
    };
    let run: Run;
    try {
      if (!tool) throw this.unknownTool(name);
      if (context.signal?.aborted) throw cancelled();
      const host = owner?.host;
      run = new Run(
        { ports, budget, tool, host, groups: this, context, asObjects, runs, readers, onUrl, onEnd },
        input,
      );
    } catch (error) {
      return void resolve({ ...toResult(error) });
    }
    runs.push(run);
    return run.call;
  }

  private listed(): Tool[] {
    const tools = this.registrations.flatMap((it) => (it.enabled && it.visible ? it.group.tools : []));
    return tools.filter((tool, at) => tools.findIndex((it) => it.name === tool.name) === at);
  }

  private unknownTool(name: string): Failure {
    const names = this.listed().map((tool) => tool.name);
    const hint = names.length ? `The tools are ${names.join(", ")}.` : "No tool is available.";
    return new Failure("UnknownTool", `There is no tool ${quote(String(name))}.`, hint);
  }

  private registration(name: string): Registration {
    const found = this.registrations.find((it) => it.group.name === name);
    if (!found) throw invalidInput(`There is no group ${quote(name)}.`, "Register it first.");
    return found;
  }
}
