import { cancelled, Failure, invalidInput, quote, toResult } from "../base/failure";
import { JsonStream } from "../base/json/stream";
import { noMemory } from "../base/memory/budget";
import { heapHasRoom, SHARES } from "../base/memory/shares";
import { Scan } from "../base/text/scan";
import type { CallContext } from "../call/call";
import type { Layer } from "../policy/layer";
import type { Porthole } from "../porthole";
import { BUILT_IN_COMMANDS, type Command } from "./commands";
import { ConsoleRequest, type Id, USAGE } from "./request";

export type { Command };

/** Takes text. While a returned promise is pending, no more is offered. */
export type Write = (text: string) => void | Promise<void>;

export interface ConsoleOptions {
  readonly porthole: Porthole;
  readonly write: Write;
  /** The owner's commands beyond the built-in ones. They are never tools. */
  readonly commands?: Readonly<Record<string, Command>>;
  /** The layer that its tool calls are held to. */
  readonly layer?: Layer;
  /** One unless given, so that replies come in order. With more, calls run together as far as the budget allows. */
  readonly callsAtOnce?: number;
  /** A call without an `id` waits for those before it, as its reply can be told only by its place. */
  readonly ordersCallsWithoutId?: boolean;
  /** @internal The device that the console belongs to, with commands of its own. */
  readonly device?: {
    readonly commandNames: readonly string[];
    runCommand(name: string, request: Record<string, unknown>): unknown;
  };
}

interface CommandRequest {
  readonly id: Id;
  readonly name: string;
  readonly request: Record<string, unknown>;
}

const BUILT_IN_NAMES = Object.freeze(Object.keys(BUILT_IN_COMMANDS));
/** The other commands build their answers as objects, for which two running calls may leave a chip no room. */
const SMALL_COMMANDS = Object.freeze(["cancel", "status", "fleet", "restart", "reset"]);
const MAX_WAITING_CALLS = 8;
/** Of one command, so that those that wait cannot shut out the one that answers them. */
const MAX_UNANSWERED_COMMANDS = 8;
const MAX_UNWRITTEN_LINES = 24;
const PROGRESS_INTERVAL_MS = 100;
const REPLY_POLL_MS = 10;

/** @internal Writes `value` as JSON and then `suffix`, without ever holding the whole text. */
export async function writeJson(value: unknown, write: Write, suffix = ""): Promise<void> {
  const stream = new JsonStream(value);
  for (let text; (text = stream.nextText());) await write(stream.isDone ? text + suffix : text);
}

/**
 * Tool calls and the owner's commands as JSON lines.
 * In: `{id?, tool, input, steps?, progress?}` or `{id?, command, ...}`. Out: `{id?, result}`, or `{id?, event}` before it.
 */
export class Console {
  private readonly commands: Record<string, Command>;
  /** These are never refused for lack of room: one may be the approval that a running call waits for. */
  private readonly appCommands: string[] = [];
  /** A name for each command that has yet to answer. */
  private readonly unanswered: string[] = [];
  private partial?: ConsoleRequest;
  private readonly waiting: ConsoleRequest[] = [];
  private running = 0;
  private unwritten = 0;
  /** @internal Resolves when the lines so far have been written. */
  written: Promise<void> = Promise.resolve();

  constructor(private readonly options: ConsoleOptions) {
    this.commands = {
      cancel: ({ call }) => ({ cancelled: this.cancel(call as Id) }),
      help: () => ({ commands: this.commandNames, usage: USAGE }),
      ...options.commands,
    };
  }

  /** @internal So much waits to be written that only replies may add to it. */
  get isFarBehind(): boolean {
    return this.unwritten >= MAX_UNWRITTEN_LINES / 2;
  }

  /** @internal */
  addCommand(name: string, command: Command): void {
    if (this.commandNames.includes(name)) throw new Error(`The console has a command ${quote(name)} already.`);
    this.commands[name] = command;
    this.appCommands.push(name);
  }

  /** Takes input, split anywhere. A backspace (0x08) removes the last character of its line. Never throws. */
  receive(bytes: Uint8Array): void {
    let start = 0;
    for (let end; (end = Scan.lineEnd(bytes, start)) >= 0; start = end + 1) {
      this.collect(bytes.subarray(start, end));
      const command = this.endLine();
      // From here, because reading a list's entry takes nearly all of a chip's stack.
      if (command) void this.runCommand(command);
    }
    this.collect(start ? bytes.subarray(start) : bytes);
  }

  /** Writes a line of the app's own, in turn with the replies. It is dropped if the reader is far behind. */
  announce(event: object, id?: Id): Promise<void> {
    return this.isFarBehind ? Promise.resolve() : this.send({ id, event });
  }

  /**
   * @internal Calls `action` once the commands so far have answered and that is written. The app's own are not waited for,
   * as they may never answer. A single timer would not do: a chip fires timers between the steps of a promise chain.
   */
  afterReplies(action: () => void): void {
    this.options.porthole.ports.startTimer(REPLY_POLL_MS, () => {
      if (this.unanswered.every((name) => this.appCommands.includes(name))) void this.written.then(action);
      else this.afterReplies(action);
    });
  }

  private get commandNames(): string[] {
    const names = Object.keys({ ...BUILT_IN_COMMANDS, ...this.commands });
    return names.concat(this.options.device?.commandNames ?? []);
  }

  private collect(piece: Uint8Array): void {
    const { ports, budget } = this.options.porthole;
    if (piece.length) (this.partial ??= new ConsoleRequest(ports, budget.lease())).add(piece);
  }

  /** Gives the line's command, if it has one to run. */
  private endLine(): CommandRequest | undefined {
    const request = this.partial;
    this.partial = undefined;
    // A sender that does not read its replies gets no more of them.
    if (!request || request.isBlank || this.unwritten >= MAX_UNWRITTEN_LINES) return void request?.close();
    let command;
    try {
      request.read();
      if (request.command === undefined) return void this.enqueue(request);
      if (!this.hasRoomFor(request.command)) throw noMemory("this while calls are running");
      command = { id: request.id, name: request.command, request: request.commandArguments() };
    } catch (error) {
      void this.send({ id: request.id, result: toResult(error) });
    }
    request.close();
    return command;
  }

  private hasRoomFor(command: string): boolean {
    if (SMALL_COMMANDS.includes(command) || this.appCommands.includes(command)) return true;
    return heapHasRoom(this.options.porthole.ports, SHARES.command);
  }

  private async runCommand({ id, name, request }: CommandRequest): Promise<void> {
    let result;
    try {
      if (this.unanswered.filter((it) => it === name).length >= MAX_UNANSWERED_COMMANDS) {
        const message = `${MAX_UNANSWERED_COMMANDS} ${quote(name)} commands have yet to answer.`;
        throw new Failure("Busy", message, "Try again when they have.", true);
      }
      if (Object.keys(this.commands).includes(name)) result = this.commands[name](request);
      else if (BUILT_IN_NAMES.includes(name)) result = BUILT_IN_COMMANDS[name](request, this.options, name);
      else if (this.options.device?.commandNames.includes(name)) result = this.options.device.runCommand(name, request);
      else throw invalidInput(`There is no command ${quote(name)}.`, `Use ${this.commandNames.join(", ")}.`);
      if (result instanceof Promise) {
        this.unanswered.push(name);
        try {
          result = await result;
        } finally {
          // In the same job as the reply is queued, so that `afterReplies` never finds it in neither place.
          this.unanswered.splice(this.unanswered.indexOf(name), 1);
        }
      }
    } catch (error) {
      result = toResult(error);
    }
    await this.send({ id, result: result ?? {} });
  }

  private enqueue(call: ConsoleRequest): void {
    const { waiting } = this;
    const bytes = waiting.reduce((sum, it) => sum + it.size, call.size);
    if (waiting.length >= MAX_WAITING_CALLS || bytes > this.options.porthole.ports.limits.inputBytes) {
      throw new Failure("Busy", `${waiting.length} calls are waiting.`, "Try again when they end.", true);
    }
    waiting.push(call);
    this.startNext();
  }

  private startNext(): void {
    const { porthole, callsAtOnce = 1, ordersCallsWithoutId } = this.options;
    const [request] = this.waiting;
    if (!request || this.running >= (ordersCallsWithoutId && request.id === undefined ? 1 : callsAtOnce)) return;
    this.waiting.shift();
    const json = porthole.registry.callJson(request.tool as string, request.input, this.contextFor(request));
    this.running++;
    void json.value
      .then((result) => {
        request.close();
        return this.send({ id: request.id, result });
      })
      .then(() => {
        json.close();
        this.running--;
        this.startNext();
      });
    this.startNext();
  }

  private contextFor({ id, steps, progress }: ConsoleRequest): CallContext {
    const { porthole, layer } = this.options;
    let quietUntil = 0;
    const onStep = (text: string, ms: number): void => void this.announce({ type: "step", text, ms }, id);
    const onProgress = (bytes: number, total?: number): void => {
      const now = porthole.ports.ticks();
      if (now < quietUntil) return;
      quietUntil = now + PROGRESS_INTERVAL_MS;
      void this.announce({ type: "progress", bytes, total }, id);
    };
    return { id, layer, onStep: steps ? onStep : undefined, onProgress: progress ? onProgress : undefined };
  }

  /** @internal Cancels the waiting and running calls with this `id`, or all. */
  cancel(id?: Id): number {
    const dropped = this.waiting.filter((call) => id === undefined || call.id === id);
    for (const call of dropped) {
      this.waiting.splice(this.waiting.indexOf(call), 1);
      call.close();
      void this.send({ id: call.id, result: toResult(cancelled()) });
    }
    return dropped.length + this.options.porthole.registry.cancel(id);
  }

  /** @internal Runs `write` after the lines so far, and holds later ones back until it has ended. Never rejects. */
  inTurn(write: () => Promise<void>): Promise<void> {
    const done = (): void => void this.unwritten--;
    this.unwritten++;
    return (this.written = this.written.then(write).then(done, done));
  }

  private send(message: object): Promise<void> {
    return this.inTurn(() => writeJson(message, this.options.write, "\n"));
  }
}
