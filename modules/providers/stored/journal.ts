// The turn that is under way. Its messages grow in one file. For a turn with an id, a second and small file says how
// much of the first is whole, and is replaced in one step after each message.
import { Failure } from "../../base/failure";
import { JsonBytes } from "../../base/json/values";
import type { FileReader, Files, FileWriter } from "../../base/ports";
import { decodeText } from "../../base/text/decode-text";
import { encodeUtf8 } from "../../base/text/utf8";
import type { ByteSource } from "../../net/http/source";
import { copy, opening, reading, replaceFile } from "./files";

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
  /** Where the last reply starts, if it has no calls. */
  answerAt?: number;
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
    const path = `${stem}.last`;
    const bytes = new Uint8Array(files.stat(path)?.size ?? 0);
    if (!bytes.length) return;
    let at = 0;
    reading({ open: () => files.open(path) }, (reader) =>
      copy(reader, (piece) => (bytes.set(piece, at), (at += piece.length))),
    );
    try {
      this.last = JSON.parse(decodeText(bytes));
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

  append(text: string, reader?: FileReader): void {
    const turn = this.require();
    const write = (bytes: Uint8Array): void => {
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
    replaceFile(this.files, `${this.stem}.last`, `${this.stem}.draft`, (write) => write(encodeUtf8(json)));
    this.last = JSON.parse(json);
  }

  require(): Progress {
    if (this.running) return this.running;
    throw new Failure("InvalidInput", "No turn has begun, or it was dropped.", "Call begin or resume first.");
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
    if (this.last) this.files.remove(this.pathOf(this.last));
  }
}
