// A conversation in flash: its finished turns, and the one that is under way.
import { Failure, invalidInput, toResult } from "../base/failure";
import { JsonStream } from "../base/json/stream";
import { JsonQuoted } from "../base/json/values";
import type { CallContext } from "../call/call";
import type { ToolResult } from "../call/results";
import { storageFailure } from "../files/pending-file";
import { keepSpare, releaseSpare } from "../files/spare";
import { OWN_FOLDER } from "../files/temporary";
import { type ByteSource, joined, jsonSource, type Piece } from "../net/http/source";
import type { Porthole } from "../porthole";
import type { ModelProvider } from "./provider";
import type { ModelReply } from "./reply";
import { opening } from "./stored/files";
import { Journal, type Progress } from "./stored/journal";
import { decoded, promptText } from "./stored/texts";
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
/** A turn's write is tried this often on a full flash before a result is given up, or an old turn. */
const PLAIN_TRIES = 2;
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

function unstored({ status }: ToolResult): ToolResult {
  const message = "The call ran, but the device's flash has no room for its result.";
  return { ...toResult(new Failure("NoSpace", message, "Delete a file, or ask for less.")), status };
}

/** A conversation that outlives a restart and takes no heap. A turn is a prompt and all that follows it. */
export class History<ToolCall> {
  private readonly finished: Turns;
  private readonly journal: Journal;
  /** The reply whose calls are being run. */
  private adding?: ModelReply<ToolCall>;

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
    const state = isClosed ? "closed" : last.isAnswered ? "answered" : "open";
    return { id: last.id as string, state, resumes: last.resumes };
  }

  /**
   * Starts a turn with the user's text, as a string or as UTF-8, or with a whole message in the API's shape. An
   * unfinished one is dropped. With an `id`, each step of the turn outlives a power cut.
   */
  begin(prompt: string | ByteSource | object, { id }: { readonly id?: string } = {}): void {
    if (id !== undefined && (typeof id !== "string" || id.length > MAX_ID_CHARS)) {
      throw invalidInput(`A turn's id is a string of up to ${MAX_ID_CHARS} characters.`);
    }
    const isSource = typeof (prompt as ByteSource).open === "function";
    this.store(id !== undefined, () =>
      this.start(id, 0, () => {
        if (isSource) return this.appendPrompt(decoded(prompt as ByteSource));
        this.journal.append(
          "",
          new JsonStream(typeof prompt === "string" ? this.provider.dialect.prompt(prompt) : prompt),
        );
      }),
    );
  }

  /** Goes on with the last turn, unless it is closed. No call is run again: one without a result is answered as interrupted. */
  resume(): void {
    const { journal } = this;
    const last = this.guard(() => journal.unfinished);
    if (!last) throw invalidInput("There is no turn to resume.", "Call begin first.");
    const resumes = last.resumes + 1;
    this.store(true, () => {
      if (last.provider === this.provider.dialect.name) return this.reopen(resumes);
      // One API cannot read another's messages, so the turn starts again from its prompt.
      const text = promptText(journal.source(last, last.promptSize), last.size > last.promptSize ? RESTARTED : "");
      this.start(last.id, resumes, () => this.appendPrompt(text));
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
    this.requireNoCalls();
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
      this.requireNoCalls();
      this.extend(() => journal.appendReply(json, calls));
      json.close();
      this.adding = reply;
      for (const call of calls) {
        const { name = "", input } = this.provider.shape.read(call);
        const running = this.porthole.registry.callJson(name as string, input, context);
        try {
          const result = (await running.value) as ToolResult;
          if (this.adding !== reply) throw invalidInput("The turn went on without this reply.", "Wait for add.");
          this.extend((tries) => this.addResult(tries < PLAIN_TRIES ? result : unstored(result)));
        } finally {
          running.close();
        }
      }
    } finally {
      if (this.adding === reply) this.adding = undefined;
      reply.close();
    }
  }

  /** The text of the final reply of `last`, in short pieces from flash. Undefined if it has none, or was dropped. */
  answer(): Iterable<string> | undefined {
    return this.guard(() => this.journal.answer);
  }

  /** Keeps the turn, as far as it has got, and makes the conversation fit. After a restart it needs no `resume`. */
  commit(): void {
    const { journal, finished } = this;
    const present = (): Progress => journal.running ?? journal.unfinished ?? journal.require();
    const { id, provider, resumes } = this.guard(present);
    if (provider !== this.provider.dialect.name) return this.abandon();
    this.store(id !== undefined, () => {
      if (journal.running) this.answerInterrupted();
      else if (present().calls.length || present().number !== finished.next) this.reopen(resumes);
      const turn = present();
      journal.close();
      finished.add(journal.pathOf(turn), journal.source(turn));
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

  private start(id: string | undefined, resumes: number, appendPrompt: () => void): void {
    const { journal, finished } = this;
    this.adding = undefined;
    if (id !== undefined) keepSpare(this.porthole.ports.files);
    const place = { id, provider: this.provider.dialect.name, number: finished.next };
    journal.start({ ...place, promptSize: 0, isAnswered: false, calls: [], results: 0, resumes }, (turn) => {
      appendPrompt();
      turn.promptSize = turn.size;
    });
    finished.makeRoom(journal.require().size);
  }

  private appendPrompt(pieces: Iterable<string>): void {
    const [before, after] = JSON.stringify(this.provider.dialect.prompt("*")).split("*");
    this.journal.append(before);
    for (const text of pieces) this.journal.append(JSON.stringify(text).slice(1, -1));
    this.journal.append(after);
  }

  private reopen(resumes: number): void {
    this.journal.reopen({ ...(this.journal.last as Progress), number: this.finished.next, resumes });
    this.answerInterrupted();
  }

  private requireNoCalls(): void {
    if (this.journal.running?.calls.length)
      throw invalidInput("The last reply's calls are still running.", "Wait for add.");
  }

  private answerInterrupted(): void {
    const turn = this.journal.require();
    this.adding = undefined;
    if (!turn.calls.length) return;
    for (let isFirst = true; turn.calls.length; isFirst = false) this.addResult({ ...toResult(interrupted(isFirst)) });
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

  /** Appends to the running turn and saves it. After a failed try, the turn goes on from where it was last saved. */
  private extend(append: (tries: number) => void): void {
    const { journal } = this;
    this.store(journal.require().id !== undefined, (tries) => {
      if (tries) journal.reopen(journal.last as Progress);
      append(tries);
      journal.save();
    });
  }

  /** A turn with an id makes room on a full flash, or else a model that has filled it could never be asked to free it. */
  private store(hasId: boolean, write: (tries: number) => void): void {
    for (let tries = 0; ; tries++) {
      try {
        return write(tries);
      } catch (thrown) {
        const error = this.stopFor(thrown);
        if (!hasId || error.code !== "NoSpace") throw error;
        const { files } = this.porthole.ports;
        if (!this.guard(() => releaseSpare(files) || tries < PLAIN_TRIES || this.finished.removeOldest())) throw error;
      }
    }
  }

  private guard<T>(action: () => T): T {
    try {
      return action();
    } catch (error) {
      throw this.stopFor(error);
    }
  }

  /** Half a message would break every later request, so a failure ends the writing of the unfinished turn. */
  private stopFor(error: unknown): Failure {
    this.journal.pause();
    return storageFailure(error);
  }
}

// So that the linker leaves it in flash.
Object.freeze(History.prototype["pieces"].prototype);
