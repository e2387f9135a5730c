// The turn that is under way. Its messages grow in one file. For a turn with an id, a second and small file says how
// much of the first is whole, and is replaced in one step after each message.
import { Failure, invalidInput } from "../../base/failure";
import { JsonBytes } from "../../base/json/values";
import type { FileReader, Files, FileWriter } from "../../base/ports";
import { encodeUtf8 } from "../../base/text/utf8";
import type { ByteBuffer } from "../../base/memory/buffer";
import type { ByteSource } from "../../net/http/source";
import { copy, opening, reading, replaceFile } from "./files";
import { decoded, writeAnswer } from "./texts";

/** Room for a usual record of progress. */
const RECORD_BYTES = 1024;

/** How far a turn has got. It is stored as JSON, so its members must not change. */
export interface Progress {
  readonly id?: string;
  readonly provider: string;
  /** The number that it will have among that provider's finished turns. */
  readonly number: number;
  /** Which of two files has its messages. A new one is written beside the old, which holds until the switch. */
  file: 0 | 1;
  size: number;
  promptSize: number;
  /** Its last reply has no calls. */
  isAnswered: boolean;
  /** The last reply's calls, while any has no result. They are stored without their inputs. */
  calls: readonly unknown[];
  /** How many of them have a result. */
  results: number;
  resumes: number;
}

export class Journal {
  /** The newest turn that had an id. */
  last?: Progress;
  /** The turn that this object is writing. */
  running?: Progress;
  private writer?: FileWriter;

  /** `stem` is the path of the conversation, without a provider. */
  constructor(
    private readonly files: Files,
    private readonly stem: string,
  ) {
    const json = Array.from(this.read("last") ?? []).join("");
    try {
      if (json) this.last = JSON.parse(json);
    } catch {
      // A damaged record tells nothing, and the next turn with an id replaces it.
    }
  }

  /** The last turn with an id, if it was neither kept nor dropped. */
  get unfinished(): Progress | undefined {
    const { last, files } = this;
    const isKept = last && files.stat(`${this.stem}.${last.provider}/${last.number}`);
    return last && !isKept && files.stat(this.pathOf(last)) ? last : undefined;
  }

  /** The text of the last turn's final reply. */
  get answer(): Iterable<string> | undefined {
    return this.last?.isAnswered ? this.read("answer") : undefined;
  }

  pathOf({ id, provider, file }: Progress): string {
    return `${this.stem}.${provider}/unfinished${id === undefined ? "" : `-${file}`}`;
  }

  source(turn: Progress, size = turn.size): ByteSource {
    const path = this.pathOf(turn);
    return opening(size, () => this.files.open(path));
  }

  /** Starts the file of `turn` with what `fill` appends. The last turn's is removed once the new one is stored. */
  start(turn: Omit<Progress, "file" | "size">, fill: (turn: Progress) => void): void {
    const { last } = this;
    this.pause();
    const running = (this.running = { ...turn, file: last?.file === 0 ? 1 : 0, size: 0 } as Progress);
    this.writer = this.files.create(this.pathOf(running));
    fill(running);
    this.save();
    if (last) this.files.remove(this.pathOf(last));
  }

  /** Goes on with a saved turn. A closed file cannot be appended to, so what was whole of it is copied. */
  reopen(turn: Progress): void {
    this.start(turn, () => reading(this.source(turn), (reader) => this.append("", reader)));
  }

  /** Appends a reply's messages. The text of a final one gets a file of its own, from which it can be read in pieces. */
  appendReply(messages: ByteBuffer, calls: readonly unknown[]): void {
    const turn = Object.assign(this.require(), { calls, isAnswered: !calls.length });
    this.append(messages.length ? "," : "", messages.open());
    if (turn.isAnswered && turn.id !== undefined) this.replace("answer", (write) => writeAnswer(messages, write));
  }

  append(text: string, reader?: FileReader): void {
    const turn = this.require();
    const { last } = this;
    // A failed append must leave room to copy what was saved.
    const needsRoom = last && reader && this.pathOf(last) === this.pathOf(turn) && !this.files.undoesFailedWrites;
    let room = needsRoom ? (this.files.freeBytes() ?? Infinity) - last.size - RECORD_BYTES : Infinity;
    const write = (bytes: Uint8Array): void => {
      if ((room -= bytes.length) < 0) throw new Failure("NoSpace", "The flash is full.", "Delete a file.");
      this.writer?.write(bytes);
      turn.size += bytes.length;
    };
    if (text) write(encodeUtf8(text));
    if (reader) copy(reader, write);
  }

  /** Makes what has been appended readable, and for a turn with an id, makes it outlive a power cut. */
  save(): void {
    const turn = this.require();
    this.writer?.flush();
    if (turn.id === undefined) return;
    const json = JSON.stringify(turn, (_, value) => (value instanceof JsonBytes ? undefined : value));
    this.replace("last", (write) => write(json));
    this.last = JSON.parse(json);
  }

  require(): Progress {
    if (this.running) return this.running;
    throw invalidInput("No turn has begun, or it was dropped.", "Call begin or resume first.");
  }

  /** Closes the running turn's file, and leaves it there. */
  close(): void {
    const { writer } = this;
    this.writer = this.running = undefined;
    writer?.close();
  }

  /** Stops writing. A turn with an id stays as it was last saved, and any other is dropped. Never throws. */
  pause(): void {
    const { running, last } = this;
    try {
      this.close();
      const path = running && this.pathOf(running);
      if (path && path !== (last && this.pathOf(last))) this.files.remove(path);
    } catch {
      // The next turn replaces it.
    }
  }

  drop(): void {
    this.pause();
    if (!this.last) return;
    this.files.remove(this.pathOf(this.last));
    this.files.remove(`${this.stem}.answer`);
  }

  private read(name: string): Iterable<string> | undefined {
    const path = `${this.stem}.${name}`;
    return this.files.stat(path) && { [Symbol.iterator]: () => decoded({ open: () => this.files.open(path) }) };
  }

  private replace(name: string, fill: (write: (text: string) => void) => void): void {
    const { files, stem } = this;
    replaceFile(files, `${stem}.${name}`, `${stem}.draft`, (write) => fill((text) => write(encodeUtf8(text))));
  }
}
