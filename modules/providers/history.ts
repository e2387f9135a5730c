// A conversation in flash: its finished turns, and the one that is under way.
import { Failure, invalidInput, toResult } from "../base/failure";
import { JsonStream } from "../base/json/stream";
import { JsonQuoted } from "../base/json/values";
import type { CallContext } from "../call/call";
import type { ToolResult } from "../call/results";
import { storageFailure } from "../files/pending-file";
import { OWN_FOLDER } from "../files/temporary";
import { type ByteSource, joined, jsonSource, type Piece } from "../net/http/source";
import type { Porthole } from "../porthole";
import type { ModelProvider } from "./provider";
import type { ModelReply } from "./reply";
import { opening, reading } from "./stored/files";
import { Journal, type Progress } from "./stored/journal";
import { storedText } from "./stored/texts";
import { Turns } from "./stored/turns";

export interface HistoryOptions {
  /** Tells one conversation from another: up to 32 letters, digits, `_` and `-`. `chat` unless given. */
  readonly name?: string;
  /** Past this, old tool results are shortened, and then the oldest turns are left out. 65,536 unless given. */
  readonly maxBytes?: number;
}

/** The newest turn that was begun with an id, under any provider. */
export interface LastTurn {
  readonly id: string;
  /** `answered` once it has a reply without calls, and `closed` once it has been committed or dropped. */
  readonly state: "open" | "answered" | "closed";
  /** How often it has been resumed, so that an app can give up a turn that keeps ending in a restart. */
  readonly resumes: number;
}

const DEFAULT_MAX_BYTES = 65_536;
const MAX_ID_CHARS = 256;
const NAME = /^[\w-]{1,32}$/;
const CLOSING = "]}";
const RESTARTED =
  "\n\n(The device restarted while it worked on this. Tool calls may have run, with an unknown outcome. Check before you repeat a change.)";

/** Calls run one by one, so only the first without a result can have started. */
function interrupted(mayHaveRun: boolean): Failure {
  const message = mayHaveRun
    ? "The call was interrupted, and its outcome is unknown: it may have run."
    : "The turn was interrupted, and this call did not run.";
  return new Failure(
    "Cancelled",
    message,
    mayHaveRun ? "Check before you repeat a change." : "Call again.",
    !mayHaveRun,
  );
}

/** A conversation that outlives a restart and takes no heap. A turn is a prompt and all that follows it. */
export class History<ToolCall> {
  private readonly finished: Turns;
  private readonly journal: Journal;

  /** Opens the stored conversation of that name and provider, or starts one. Use one object for each. */
  constructor(
    private readonly porthole: Porthole,
    private readonly provider: ModelProvider<unknown, ToolCall, unknown>,
    { name = "chat", maxBytes = DEFAULT_MAX_BYTES }: HistoryOptions = {},
  ) {
    if (!NAME.test(name)) throw invalidInput("A history's name is up to 32 letters, digits, _ and -.");
    if (!(maxBytes > 0)) throw invalidInput("maxBytes must be a number above zero.");
    const { files } = porthole.ports;
    const { dialect } = provider;
    const stem = `${OWN_FOLDER}/history/${name}`;
    try {
      this.finished = new Turns(files, `${stem}.${dialect.name}`, dialect.parts, maxBytes);
      this.journal = new Journal(files, stem);
    } catch (error) {
      throw storageFailure(error);
    }
  }

  /** The finished turns that are stored. */
  get turns(): number {
    return this.finished.next - this.finished.first;
  }

  /** How far the newest turn with an id has got, also after a restart. */
  get last(): LastTurn | undefined {
    const { last } = this.journal;
    if (!last) return undefined;
    const isClosed = !this.guard(() => this.journal.unfinished);
    const state = isClosed ? "closed" : last.answerAt === undefined ? "open" : "answered";
    return { id: last.id as string, state, resumes: last.resumes };
  }

  /**
   * Starts a turn with the user's text, or with a whole message in the API's shape. An unfinished one is dropped.
   * With an `id`, each step of the turn outlives a power cut.
   */
  begin(prompt: string | object, { id }: { readonly id?: string } = {}): void {
    if (id !== undefined && (typeof id !== "string" || id.length > MAX_ID_CHARS)) {
      throw invalidInput(`A turn's id is a string of up to ${MAX_ID_CHARS} characters.`);
    }
    this.guard(() => this.start(prompt, id, 0));
  }

  /** Goes on with the last turn, unless it is closed. No call is run again: one without a result is answered as interrupted. */
  resume(): void {
    const { journal } = this;
    this.guard(() => {
      const last = journal.unfinished;
      if (!last) throw invalidInput("There is no turn to resume.", "Call begin first.");
      if (last.provider === this.provider.dialect.name) return this.reopen(last);
      // One API cannot read another's messages, so the turn starts again from its prompt.
      const prompt = storedText(this.porthole, journal.source(last, last.promptSize), 0);
      this.start(last.size > last.promptSize ? prompt + RESTARTED : prompt, last.id, last.resumes + 1);
    });
  }

  /**
   * A body for `porthole.fetch`: `request`, with the conversation after any messages that it has, such as a system
   * message. It is read from flash as it is sent.
   */
  request(request: object): ByteSource & { readonly type: string } {
    const { finished, journal } = this;
    const { list } = this.provider.dialect;
    const { [list]: leading = [], ...rest } = request as Record<string, unknown>;
    if (!Array.isArray(leading)) throw invalidInput(`The request's ${list} must be a list.`);
    const { running } = journal;
    if (running?.calls.length) throw invalidInput("The last reply's calls are still running.", "Wait for add.");
    // The list comes last, so that the stored messages can follow in place of its closing brackets.
    const given = jsonSource({ ...rest, [list]: leading });
    const start = opening(given.length - CLOSING.length, given.open);
    const sizes: number[] = [];
    // Only the prompt counts, as all the requests of a turn must start alike: Anthropic signs thinking with what precedes it.
    const first = this.guard(() => {
      const oldest = finished.oldestFitting(running?.promptSize ?? 0);
      for (let turn = oldest; turn < finished.next; turn++) sizes.push(finished.sizeOf(turn));
      return oldest;
    });
    const present = running && journal.source(running);
    const pieces = (): Iterable<Piece> => this.pieces(start, leading.length ? "," : "", first, sizes, present);
    return { ...joined(pieces), type: "application/json" };
  }

  /** Adds the model's reply, runs its calls one by one with `context`, adds their results, and closes the reply. */
  async add(reply: ModelReply<ToolCall>, context?: CallContext): Promise<void> {
    const { calls, json } = reply;
    const { journal } = this;
    try {
      const turn = journal.require();
      this.guard(() => {
        this.answerInterrupted();
        Object.assign(turn, { calls, answerAt: calls.length ? undefined : turn.size + (json.length && 1) });
        journal.append(json.length ? "," : "", json.open());
        journal.save();
      });
      json.close();
      for (const call of calls) {
        const { name = "", input } = this.provider.shape.read(call);
        const running = this.porthole.registry.callJson(name as string, input, context);
        try {
          const result = (await running.value) as ToolResult;
          if (journal.require() !== turn || turn.calls !== calls)
            throw invalidInput("The turn went on without this reply.");
          this.guard(() => {
            this.addResult(result);
            journal.save();
          });
        } finally {
          running.close();
        }
      }
    } finally {
      reply.close();
    }
  }

  /** The text of the unfinished turn's final reply, also after a restart. Undefined if it has none. Throws `NoSpace`. */
  answer(): string | undefined {
    try {
      const turn = this.journal.running ?? this.journal.unfinished;
      return turn?.answerAt === undefined
        ? undefined
        : storedText(this.porthole, this.journal.source(turn), turn.answerAt);
    } catch (error) {
      throw storageFailure(error);
    }
  }

  /** Keeps the turn, as far as it has got, and makes the conversation fit. After a restart it needs no `resume`. */
  commit(): void {
    const { journal } = this;
    this.guard(() => {
      const last = journal.running ? undefined : journal.unfinished;
      if (last && last.provider !== this.provider.dialect.name) return journal.drop();
      if (last) this.reopen(last);
      this.answerInterrupted();
      const turn = journal.require();
      journal.close();
      this.finished.add(journal.pathOf(turn), journal.source(turn));
    });
  }

  /** Drops the unfinished turn, if there is one. */
  abandon(): void {
    try {
      this.journal.drop();
    } catch {
      // The next turn replaces it.
    }
  }

  /** Forgets the whole conversation. `last` keeps its id. */
  clear(): void {
    this.guard(() => {
      this.journal.drop();
      this.finished.removeBefore(this.finished.next);
    });
  }

  private start(prompt: string | object, id: string | undefined, resumes: number): void {
    const { journal, finished } = this;
    const { dialect } = this.provider;
    const progress = {
      id,
      provider: dialect.name,
      number: finished.next,
      promptSize: 0,
      calls: [],
      results: 0,
      resumes,
    };
    journal.start(progress, (turn) => {
      journal.append("", new JsonStream(typeof prompt === "string" ? dialect.prompt(prompt) : prompt));
      finished.makeRoom((turn.promptSize = turn.size));
    });
  }

  /** A file cannot be appended to once it is closed, so what was whole of it is copied. */
  private reopen(last: Progress): void {
    const { journal } = this;
    journal.start({ ...last, resumes: last.resumes + 1 }, () => {
      reading(journal.source(last), (reader) => journal.append("", reader));
      this.answerInterrupted();
    });
  }

  private answerInterrupted(): void {
    const turn = this.journal.require();
    if (!turn.calls.length) return;
    for (let isFirst = true; turn.calls.length; isFirst = false) this.addResult(toResult(interrupted(isFirst)));
    this.journal.save();
  }

  /** For the first call that has no result. */
  private addResult(result: ToolResult): void {
    const { journal } = this;
    const { shape, dialect } = this.provider;
    const turn = journal.require();
    const answer = shape.reply({ result, text: new JsonQuoted(result) as never }, turn.calls[turn.results] as ToolCall);
    journal.append(turn.results ? "," : `,${dialect.results ?? ""}`, new JsonStream(answer));
    if (++turn.results < turn.calls.length) return;
    if (dialect.results) journal.append(CLOSING);
    Object.assign(turn, { calls: [], results: 0 });
  }

  /** `sizes` are those of the finished turns from `first` on. */
  private *pieces(
    start: ByteSource,
    separator: string,
    first: number,
    sizes: number[],
    present?: ByteSource,
  ): Generator<Piece> {
    yield start;
    for (let at = 0; at <= sizes.length; at++) {
      const turn = at < sizes.length ? this.finished.source(first + at, sizes[at]) : present;
      if (!turn?.length) continue;
      yield separator;
      yield turn;
      separator = ",";
    }
    yield CLOSING;
  }

  /** Half a message would break every later request, so a failure ends the writing of the unfinished turn. */
  private guard<T>(action: () => T): T {
    try {
      return action();
    } catch (error) {
      this.journal.pause();
      throw storageFailure(error);
    }
  }
}

// So that the linker leaves it in flash.
Object.freeze(History.prototype["pieces"].prototype);
