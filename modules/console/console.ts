import type { CallContext } from "../capability/call";
import { cancelled, Failure, quote, toResult } from "../capability/failure";
import { parseJson } from "../capability/json";
import { invalidInput, isObject } from "../capability/schema";
import type { Layer } from "../policy/layer";
import type { Porthole } from "../porthole";
import { decodeText } from "../text/charset";
import { builtInCommands, type Command } from "./commands";
import { type Write, writeJson } from "./json-writer";

export type { Command, Write };

export interface ConsoleOptions {
  readonly porthole: Porthole;
  readonly write: Write;
  /** The owner's commands beyond the built-in ones. They are never tools. */
  readonly commands?: Readonly<Record<string, Command>>;
  /** The layer that its tool calls are held to. */
  readonly layer?: Layer;
  /** One unless given: a result stays in the heap until it is written, and a chip has room for one. */
  readonly callsAtOnce?: number;
}

type Id = string | number | undefined;

interface WaitingCall {
  readonly id: Id;
  readonly request: Record<string, unknown>;
  readonly bytes: number;
}

const MAX_WAITING_CALLS = 8;
const MAX_UNWRITTEN_LINES = 24;
const MAX_ID_CHARS = 128;
const PROGRESS_INTERVAL_MS = 100;
/** A line that cannot be parsed is still answered under the numeric id that it opens with. */
const OPENING_ID = /^\{ ?"id": ?(\d{1,15}),/;
const OPENING_BYTES = 32;
const LF = 0x0a;
const CR = 0x0d;
const USAGE = 'Send {"tool": NAME, "input": {...}} or {"command": "help"}, one a line.';

/**
 * Tool calls and the owner's commands as JSON lines.
 * In: `{id?, tool, input, steps?, progress?}` or `{id?, command, ...}`. Out: `{id?, result}`, or `{id?, event}` before it.
 */
export class Console {
  private readonly commands: Record<string, Command>;
  private partial?: Uint8Array;
  private overlong = false;
  private readonly waiting: WaitingCall[] = [];
  private running = 0;
  private unwritten = 0;
  private written: Promise<void> = Promise.resolve();

  constructor(private readonly options: ConsoleOptions) {
    this.commands = {
      ...builtInCommands(options.porthole, options.layer),
      cancel: ({ call }) => ({ cancelled: this.cancel(call as Id) }),
      help: () => ({ commands: Object.keys(this.commands), usage: USAGE }),
      ...options.commands,
    };
  }

  /** Takes input, split anywhere. Never throws. */
  receive(bytes: Uint8Array): void {
    let start = 0;
    for (let at = 0; at < bytes.length; at++) {
      if (bytes[at] !== LF && bytes[at] !== CR) continue;
      this.collect(bytes.subarray(start, at));
      this.endLine();
      start = at + 1;
    }
    this.collect(bytes.subarray(start));
  }

  /** Writes a line of the app's own, in turn with the replies. It is dropped if the reader is far behind. */
  announce(event: object, id?: Id): void {
    if (this.unwritten < MAX_UNWRITTEN_LINES / 2) void this.send({ id, event });
  }

  private collect(piece: Uint8Array): void {
    if (!piece.length || this.overlong) return;
    const held = this.partial?.length ?? 0;
    this.overlong = held + piece.length > this.options.porthole.ports.limits.inputBytes;
    const line = new Uint8Array(this.overlong ? OPENING_BYTES : held + piece.length);
    if (this.partial) line.set(this.partial.subarray(0, line.length));
    if (held < line.length) line.set(piece.subarray(0, line.length - held), held);
    this.partial = line;
  }

  private endLine(): void {
    const { partial, overlong } = this;
    const { limits } = this.options.porthole.ports;
    this.partial = undefined;
    this.overlong = false;
    // A sender that does not read its replies gets no more of them.
    if (!partial || this.unwritten >= MAX_UNWRITTEN_LINES) return;
    const text = decodeText(partial).trim();
    if (!text) return;
    const opening = OPENING_ID.exec(text);
    let id: Id = opening ? Number(opening[1]) : undefined;
    try {
      if (overlong)
        throw invalidInput(`The line is over this device's limit of ${limits.inputBytes} bytes.`, "Send less.");
      const line = parseJson(text, limits, "The line");
      if (!isObject(line)) throw invalidInput("The line is not a JSON object.", USAGE);
      const { id: given, command, ...request } = line;
      if (typeof given === "number" || (typeof given === "string" && given.length <= MAX_ID_CHARS)) id = given;
      if (typeof command === "string") void this.runCommand(id, command, request);
      else if (typeof request.tool === "string") this.enqueue({ id, request, bytes: partial.length });
      else throw invalidInput("The line has neither a tool nor a command.", USAGE);
    } catch (error) {
      void this.send({ id, result: toResult(error) });
    }
  }

  private async runCommand(id: Id, name: string, request: Record<string, unknown>): Promise<void> {
    let result;
    try {
      if (!Object.keys(this.commands).includes(name)) {
        throw invalidInput(`There is no command ${quote(name)}.`, `Use ${Object.keys(this.commands).join(", ")}.`);
      }
      result = this.commands[name](request);
      if (result instanceof Promise) result = await result;
    } catch (error) {
      result = toResult(error);
    }
    await this.send({ id, result: result ?? {} });
  }

  private enqueue(call: WaitingCall): void {
    const { waiting } = this;
    const bytes = waiting.reduce((sum, it) => sum + it.bytes, call.bytes);
    if (waiting.length >= MAX_WAITING_CALLS || bytes > this.options.porthole.ports.limits.inputBytes) {
      throw new Failure("Busy", `${waiting.length} calls are waiting.`, "Try again when they end.", true);
    }
    waiting.push(call);
    this.startNext();
  }

  private startNext(): void {
    const { porthole, callsAtOnce = 1 } = this.options;
    if (!this.waiting.length || this.running >= callsAtOnce) return;
    const { id, request } = this.waiting.shift() as WaitingCall;
    this.running++;
    void porthole.registry
      .call(request.tool as string, request.input, this.contextFor(id, request))
      .then((result) => this.send({ id, result }))
      .then(() => {
        this.running--;
        this.startNext();
      });
  }

  private contextFor(id: Id, { steps, progress }: Record<string, unknown>): CallContext {
    const { porthole, layer } = this.options;
    let quietUntil = 0;
    const onStep = (text: string, ms: number): void => this.announce({ type: "step", text, ms }, id);
    const onProgress = (bytes: number, total?: number): void => {
      const now = porthole.ports.ticks();
      if (now < quietUntil) return;
      quietUntil = now + PROGRESS_INTERVAL_MS;
      this.announce({ type: "progress", bytes, total }, id);
    };
    return { id, layer, onStep: steps ? onStep : undefined, onProgress: progress ? onProgress : undefined };
  }

  private cancel(id: Id): number {
    const dropped = this.waiting.filter((call) => id === undefined || call.id === id);
    for (const call of dropped) {
      this.waiting.splice(this.waiting.indexOf(call), 1);
      void this.send({ id: call.id, result: toResult(cancelled()) });
    }
    return dropped.length + this.options.porthole.registry.cancel(id);
  }

  private send(message: object): Promise<void> {
    const done = (): void => void this.unwritten--;
    this.unwritten++;
    return (this.written = this.written.then(() => writeJson(message, this.options.write, "\n")).then(done, done));
  }
}
