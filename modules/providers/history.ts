// A conversation in flash. Each turn is a file, so that a new one rewrites nothing and an old one goes in one step.
import { invalidInput } from "../base/failure";
import { JsonStream } from "../base/json/stream";
import { JsonQuoted } from "../base/json/values";
import type { FileReader, Files, FileWriter } from "../base/ports";
import { encodeUtf8 } from "../base/text/utf8";
import type { CallContext } from "../call/call";
import type { ToolResult } from "../call/results";
import { storageFailure } from "../files/pending-file";
import { OWN_FOLDER } from "../files/temporary";
import { type ByteSource, joined, jsonSource, type Piece } from "../net/http/source";
import type { Porthole } from "../porthole";
import type { ModelProvider } from "./provider";
import type { ModelReply } from "./reply";

export interface HistoryOptions {
  /** Tells one conversation from another: up to 32 letters, digits, `_` and `-`. `chat` unless given. */
  readonly name?: string;
  /** The oldest turns are left out once there is more than this. 65,536 unless given. */
  readonly maxBytes?: number;
}

const DEFAULT_MAX_BYTES = 65_536;
/** A file takes a block of flash however short it is. */
const MAX_TURNS = 64;
const NAME = /^[\w-]{1,32}$/;
const NUMBERED = /^\d{1,15}$/;
const UNFINISHED = "unfinished";
const COPY_BYTES = 1024;
const CLOSING = "]}";

/** The first `length` bytes of what `open` gives. */
function opening(length: number, open: () => FileReader): ByteSource {
  function openStart(): FileReader {
    const reader = open();
    let left = length;
    function read(into: Uint8Array): number {
      const count = left && reader.read(into.subarray(0, left));
      left -= count;
      return count;
    }
    return { read, close: () => reader.close() };
  }
  return { length, open: openStart };
}

/** A conversation that outlives a restart and takes no heap. A turn is a prompt and all that follows it. */
export class History<ToolCall> {
  private readonly files: Files;
  private readonly folder: string;
  private readonly maxBytes: number;
  /** The finished turns are numbered from `first` up to before `next`. */
  private first = 0;
  private next = 0;
  private turn?: { readonly writer: FileWriter; size: number };

  /** Opens the stored conversation of that name and provider, or starts one. Use one object for each. */
  constructor(
    private readonly porthole: Porthole,
    private readonly provider: ModelProvider<unknown, ToolCall, unknown>,
    { name = "chat", maxBytes = DEFAULT_MAX_BYTES }: HistoryOptions = {},
  ) {
    if (!NAME.test(name)) throw invalidInput("A history's name is up to 32 letters, digits, _ and -.");
    if (!(maxBytes > 0)) throw invalidInput("maxBytes must be a number above zero.");
    this.files = porthole.ports.files;
    this.folder = `${OWN_FOLDER}/history/${name}.${provider.dialect.name}`;
    this.maxBytes = maxBytes;
    this.guard(() => this.load());
  }

  /** The finished turns that are stored. */
  get turns(): number {
    return this.next - this.first;
  }

  /** Starts a turn with the user's text, or with a whole message in the API's shape. An unfinished one is dropped. */
  begin(prompt: string | object): void {
    this.abandon();
    this.guard(() => {
      this.turn = { writer: this.files.create(this.path(UNFINISHED)), size: 0 };
      this.append("", new JsonStream(typeof prompt === "string" ? this.provider.dialect.prompt(prompt) : prompt));
    });
  }

  /**
   * A body for `porthole.fetch`: `request`, with the conversation after any messages that it has, such as a system
   * message. It is read from flash as it is sent.
   */
  request(request: object): ByteSource & { readonly type: string } {
    const { list } = this.provider.dialect;
    const { [list]: leading = [], ...rest } = request as Record<string, unknown>;
    if (!Array.isArray(leading)) throw invalidInput(`The request's ${list} must be a list.`);
    // The list comes last, so that the stored messages can follow in place of its closing brackets.
    const given = jsonSource({ ...rest, [list]: leading });
    const start = opening(given.length - CLOSING.length, given.open);
    const sizes: number[] = [];
    this.guard(() => {
      this.turn?.writer.flush();
      for (let turn = this.oldestFitting(); turn <= this.next; turn++) sizes.push(this.sizeOf(turn));
    });
    const last = this.next;
    return { ...joined(() => this.pieces(start, leading.length ? "," : "", sizes, last)), type: "application/json" };
  }

  /** Adds the model's reply, runs its calls one by one with `context`, adds their results, and closes the reply. */
  async add(reply: ModelReply<ToolCall>, context?: CallContext): Promise<void> {
    const { calls, json } = reply;
    const { shape, dialect } = this.provider;
    const { turn } = this;
    try {
      this.guard(() => this.append(json.length ? "," : "", json.open()));
      json.close();
      for (let at = 0; at < calls.length; at++) {
        const { name = "", input } = shape.read(calls[at]);
        const running = this.porthole.registry.callJson(name as string, input, context);
        try {
          const result = (await running.value) as ToolResult;
          if (this.turn !== turn) throw noTurn();
          const answer = shape.reply({ result, text: new JsonQuoted(result) as never }, calls[at]);
          this.guard(() => this.append(at ? "," : `,${dialect.results ?? ""}`, new JsonStream(answer)));
        } finally {
          running.close();
        }
      }
      if (calls.length && dialect.results) this.guard(() => this.append(CLOSING));
    } finally {
      reply.close();
    }
  }

  /** Keeps the turn, and removes the oldest ones that no longer fit. A power cut before this loses that turn alone. */
  commit(): void {
    this.guard(() => {
      const { writer } = this.requireTurn();
      writer.flush();
      writer.close();
      this.files.rename(this.path(UNFINISHED), this.path(this.next));
      this.next++;
      this.turn = undefined;
      this.removeBefore(Math.min(this.oldestFitting(), this.next - 1));
    });
  }

  /** Drops the unfinished turn, if there is one. */
  abandon(): void {
    const { turn } = this;
    this.turn = undefined;
    try {
      turn?.writer.close();
      if (turn) this.files.remove(this.path(UNFINISHED));
    } catch {
      // The next turn replaces it.
    }
  }

  /** Forgets the whole conversation. */
  clear(): void {
    this.abandon();
    this.guard(() => this.removeBefore(this.next));
  }

  private load(): void {
    const { files, folder } = this;
    const names = folder.split("/");
    for (let count = 1; count <= names.length; count++) {
      const path = names.slice(0, count).join("/");
      if (!files.stat(path)) files.makeFolder(path);
    }
    let first = Infinity;
    for (const name of files.list(folder)) {
      if (!NUMBERED.test(name)) continue;
      first = Math.min(first, Number(name));
      this.next = Math.max(this.next, Number(name) + 1);
    }
    this.first = Math.max(Math.min(first, this.next), this.next - MAX_TURNS - 1);
  }

  private path(name: string | number): string {
    return `${this.folder}/${name}`;
  }

  private sizeOf(turn: number): number {
    return turn === this.next ? (this.turn?.size ?? 0) : (this.files.stat(this.path(turn))?.size ?? 0);
  }

  /** The first of the newest turns that fit beside the unfinished one. */
  private oldestFitting(): number {
    let from = this.next;
    for (let bytes = this.sizeOf(from); from > Math.max(this.first, this.next - MAX_TURNS); from--) {
      if ((bytes += this.sizeOf(from - 1)) > this.maxBytes) break;
    }
    return from;
  }

  private removeBefore(turn: number): void {
    for (; this.first < turn; this.first++) this.files.remove(this.path(this.first));
  }

  /** `sizes` are those of the turns up to the unfinished one, whose number is `last`. */
  private *pieces(start: ByteSource, separator: string, sizes: number[], last: number): Generator<Piece> {
    yield start;
    for (let at = 0; at < sizes.length; at++) {
      if (!sizes[at]) continue;
      const age = sizes.length - 1 - at;
      yield separator;
      yield opening(sizes[at], () => this.files.open(this.path(age ? last - age : UNFINISHED)));
      separator = ",";
    }
    yield CLOSING;
  }

  private append(text: string, reader?: FileReader): void {
    const turn = this.requireTurn();
    const block = new Uint8Array(COPY_BYTES);
    let bytes = encodeUtf8(text);
    do {
      if (bytes.length) turn.writer.write(bytes);
      turn.size += bytes.length;
    } while ((bytes = block.subarray(0, reader?.read(block) ?? 0)).length);
  }

  private requireTurn(): NonNullable<typeof this.turn> {
    if (!this.turn) throw noTurn();
    return this.turn;
  }

  /** Half a message would break every later request, so a failure takes the unfinished turn with it. */
  private guard<T>(action: () => T): T {
    try {
      return action();
    } catch (error) {
      this.abandon();
      throw storageFailure(error);
    }
  }
}

// So that the linker leaves it in flash.
Object.freeze(History.prototype["pieces"].prototype);

function noTurn(): Error {
  return invalidInput("No turn has begun, or it was dropped.", "Call begin first.");
}
