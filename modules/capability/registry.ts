import type { Ports } from "../ports";
import type { AuditEntry } from "./audit";
import { Call, type CallContext, FRESH_STACK, notify } from "./call";
import { cancelled, Failure, type FailureCode, type FailureResult, quote, toResult } from "./failure";
import { notJson, parseJson, weighJson } from "./json";
import { requireRoom } from "./room";
import { invalidInput, isObject, type JsonSchema, readValue, type Schema, toJsonSchema } from "./schema";

/** The app gets an event for each call of a `notify` tool. */
export type Permission = "notify" | "autonomous";

/** Constant data, so that it stays in flash. `Host` is what its group is registered with. */
export interface Tool<Host = never, Input = never> {
  readonly name: string;
  readonly description: string;
  readonly permission: Permission;
  readonly input: Schema;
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

interface BodyInput {
  max_body_bytes?: number;
}

function capBody(input: BodyInput, { maxBodyBytes }: CallContext): void {
  if (input.max_body_bytes && maxBodyBytes) input.max_body_bytes = Math.min(input.max_body_bytes, maxBodyBytes);
}

function failureResult(error: unknown, call?: Call): ToolResult {
  const result = toResult(error);
  if (call?.status) result.status = call.status;
  if (call?.audit) call.audit.code = result.code;
  if (call?.mayHaveWritten && result.retryable) {
    result.retryable = false;
    result.hint = "The server may have acted on the request. Check before you send it again.";
  }
  return { ...result };
}

export class Registry {
  /** The calls that have not finished. */
  readonly calls: Call[] = [];
  private readonly registrations: Registration[] = [];

  constructor(
    private readonly ports: Ports,
    private readonly makeRoom: () => void,
    private readonly onEvent?: EventListener,
  ) {}

  /** Registering a group again changes nothing. */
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

  /** A hidden group's tools are not listed for the model, but still run when called by name. */
  setVisible(group: string, visible: boolean): void {
    this.registration(group).visible = visible;
  }

  /** What the model should be told it has. */
  tools(): ToolDescription[] {
    return this.listed().map(({ name, description, input }) => ({
      name,
      description,
      inputSchema: toJsonSchema(input),
    }));
  }

  /** `input` is JSON text or an object. Always resolves. */
  call(name: string, input: unknown, context?: CallContext): Promise<ToolResult> {
    let call: Call;
    const isNamed = (tool: Tool): boolean => tool.name === name;
    const owner = this.registrations.find((it) => it.enabled && it.group.tools.some(isNamed));
    const tool = owner?.group.tools.find(isNamed);
    try {
      if (!owner || !tool) throw this.unknownTool(name);
      call = this.begin(name, context ?? {});
    } catch (error) {
      return Promise.resolve(failureResult(error));
    }
    // Callbacks, because a suspended async function would hold a kilobyte of heap for the whole call.
    return new Promise((resolve) => {
      const end = (result: object): void => resolve(this.end(call, tool, result as ToolResult));
      const fail = (error: unknown): void => end(failureResult(error, call));
      void Promise.resolve(FRESH_STACK).then(() => {
        try {
          const checked = readValue(tool.input, this.parse(input, call));
          input = undefined;
          capBody(checked as BodyInput, call.context);
          Promise.resolve(tool.run(owner.host as never, checked as never, call)).then(end, fail);
        } catch (error) {
          fail(error);
        }
      });
    });
  }

  /** Cancels the calls whose context has this `id`, or all calls. Returns how many there were. */
  cancel(id?: string | number): number {
    const calls = this.calls.filter((call) => id === undefined || call.context.id === id);
    for (const call of calls) call.abort(cancelled());
    return calls.length;
  }

  private begin(name: string, context: CallContext): Call {
    const { signal } = context;
    if (signal?.aborted) throw cancelled();
    const call = new Call(this.ports, name, context);
    if (signal) {
      const cancel = (): void => call.abort(cancelled());
      signal.addEventListener("abort", cancel);
      call.hold({ close: () => notify(() => signal.removeEventListener("abort", cancel)) });
    }
    this.calls.push(call);
    return call;
  }

  private end(call: Call, { name, permission }: Tool, result: ToolResult): ToolResult {
    call.close();
    this.calls.splice(this.calls.indexOf(call), 1);
    if (permission === "notify" && this.onEvent) {
      notify(this.onEvent, { type: "call", ...call.audit, tool: name, code: result?.code }, call.context);
    }
    return result;
  }

  private parse(input: unknown, call: Call): unknown {
    try {
      requireRoom(this.ports, 0, this.makeRoom);
      const text = typeof input === "string" ? input.trim() || "{}" : JSON.stringify(input ?? {});
      if (text.length <= this.ports.limits.inputBytes) requireRoom(this.ports, text.length, this.makeRoom);
      const weight = weighJson(text, this.ports.limits, "The input");
      requireRoom(this.ports, weight * this.ports.limits.inputBytes, this.makeRoom);
      // Waiting calls keep their input, so the limits hold for all of them together.
      if (this.calls.reduce((sum, it) => sum + it.weight, weight) > 1) {
        throw new Failure("Busy", "Other calls' inputs fill the device's memory.", "Try again when they end.", true);
      }
      call.weight = weight;
      const value = isObject(input) ? input : JSON.parse(text);
      // Some models encode their arguments twice.
      return typeof value === "string" ? parseJson(value, this.ports.limits, "The input") : value;
    } catch (error) {
      throw error instanceof Failure ? error : notJson("The input", error);
    }
  }

  private listed(): Tool[] {
    return this.registrations.flatMap((it) => (it.enabled && it.visible ? it.group.tools : []));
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
