import { cancelled, Failure, fromResult, invalidInput, quote, toResult } from "../base/failure";
import type { Call, CallContext } from "./call";
import { HeapQueue } from "./heap-queue";
import { JsonResult } from "./result";
import type { ResultOf, ToolResult, ToolResults } from "./results";
import { type RequestJob, Run, type Runner, type ToolJob } from "./run";
import { type JsonSchema, toJsonSchema } from "./schema";
import type { Tool, ToolAnnotations } from "./tool";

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

interface Group {
  readonly name: string;
  readonly tools: readonly Tool[];
  enabled: boolean;
  visible: boolean;
}

/** A device's tools, in groups, and the calls that are running. */
export class Registry {
  private readonly runner: Runner;
  private readonly registered: Group[] = [];
  private isHalted = false;

  /** @internal */
  constructor(given: Omit<Runner, "groups" | "runs" | "heapQueue">) {
    this.runner = { ...given, groups: this, runs: [], heapQueue: new HeapQueue(given.ports) };
  }

  /** @internal The calls that have not finished. */
  get calls(): Call[] {
    return this.runner.runs.map((run) => run.call);
  }

  /** @internal Registering a group again changes nothing. */
  register(name: string, tools: readonly Tool[]): void {
    if (!this.registered.some((group) => group.name === name)) this.add(name, tools);
  }

  /** @internal Throws if a tool's name is that of a group or tool already. */
  add(name: string, tools: readonly Tool[]): void {
    for (const tool of tools) {
      if (typeof tool.start !== "function") throw invalidInput("A tool is what defineTool gives.", "Use that.");
      const isNamesake = (it: Group | Tool): boolean => it.name === tool.name;
      if (this.registered.some((group) => isNamesake(group) || group.tools.some(isNamesake))) {
        throw invalidInput(`There is a tool or group "${tool.name}" already.`, "Choose another name.");
      }
    }
    this.registered.push({ name, tools, enabled: true, visible: true });
  }

  groups(): GroupState[] {
    return this.registered.map((group) => ({ ...group, tools: group.tools.map((tool) => tool.name) }));
  }

  /** A disabled group's tools are neither listed nor run. */
  setEnabled(group: string, enabled: boolean): void {
    this.group(group).enabled = enabled;
  }

  /** @internal False too for a group that is not registered. */
  isEnabled(group: string): boolean {
    return this.registered.some((it) => it.enabled && it.name === group);
  }

  /** A hidden group's tools are not listed for the model, but still run when called by name. */
  setVisible(group: string, visible: boolean): void {
    this.group(group).visible = visible;
  }

  /** What the model should be told it has. */
  tools(): ToolDescription[] {
    return this.listed().map(({ name, description, input, annotations }) => ({
      name,
      description,
      inputSchema: toJsonSchema(input, this),
      // A copy, since XS cannot stringify an object that lies in flash.
      annotations: { ...annotations },
    }));
  }

  /** `input` is JSON text or an object. Always resolves. A body is cut to what the script heap can take. */
  call<Name extends keyof ToolResults>(name: Name, input: unknown, context?: CallContext): Promise<ResultOf<Name>>;
  call(name: string, input: unknown, context?: CallContext): Promise<ToolResult>;
  call(name: string, input: unknown, context?: CallContext): Promise<ToolResult> {
    return new Promise((resolve) => {
      this.start(name, input, context ?? {}, true, (result, call) => (call?.lease.close(), resolve(result)));
    });
  }

  /** The same, with the result as JSON that never lies in the script heap. Read it to its end, or close it. */
  callJson(name: string, input: unknown, context?: CallContext): JsonResult {
    let call: Call | undefined;
    const value = new Promise<object>((resolve) => (call = this.start(name, input, context ?? {}, false, resolve)));
    return new JsonResult(value, () => {
      call?.abort(cancelled());
      if (this.calls.includes(call as Call)) void value.then(() => call?.lease.close());
      else call?.lease.close();
    });
  }

  /** @internal Starts a call that is no tool's. Its lease is closed after `onEnd`. Throws if it cannot start. */
  request(job: Omit<RequestJob, "onEnd">, onEnd: (failure?: Failure) => void): Call {
    function end(result: ToolResult, call: Call): void {
      onEnd(result.code && fromResult(result));
      call.lease.close();
    }
    return this.run({ ...job, onEnd: end });
  }

  /** Cancels the calls whose context has this `id`, or all calls. Returns how many there were. A token renewal that has been sent finishes first. */
  cancel(id?: string | number): number {
    const calls = this.calls.filter((call) => id === undefined || call.context.id === id);
    for (const call of calls) call.cancel();
    return calls.length;
  }

  /** @internal Refuses every later call, because the device is about to restart. */
  halt(): void {
    this.isHalted = true;
  }

  private start(
    name: string,
    input: unknown,
    context: CallContext,
    asObjects: boolean,
    onEnd: (result: ToolResult, call?: Call) => void,
  ): Call | undefined {
    try {
      const isNamed = (tool: Tool): boolean => tool.name === name;
      const tool = this.registered.find((it) => it.enabled && it.tools.some(isNamed))?.tools.find(isNamed);
      if (!tool) throw this.unknownTool(name);
      return this.run({ name, context, isAnnounced: tool.permission === "notify", asObjects, tool, onEnd }, input);
    } catch (error) {
      return void onEnd({ ...toResult(error) });
    }
  }

  private run(job: ToolJob | RequestJob, input?: unknown): Call {
    if (job.context.signal?.aborted) throw cancelled();
    if (this.isHalted) throw new Failure("Busy", "The device's owner has stopped it.", "Wait for it to restart.", true);
    return new Run(this.runner, job, input).call;
  }

  private listed(): Tool[] {
    return this.registered.flatMap((it) => (it.enabled && it.visible ? it.tools : []));
  }

  private unknownTool(name: string): Failure {
    const names = this.listed().map((tool) => tool.name);
    const hint = names.length ? `The tools are ${names.join(", ")}.` : "No tool is available.";
    return new Failure("UnknownTool", `There is no tool ${quote(String(name))}.`, hint);
  }

  private group(name: string): Group {
    const found = this.registered.find((it) => it.name === name);
    if (!found) throw invalidInput(`There is no group ${quote(name)}.`, "Register it first.");
    return found;
  }
}
