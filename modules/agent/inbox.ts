// The messages that wait for an answer. Their texts are files, and their order is one NVS string, which changes in one step.
import { Failure, invalidInput } from "../base/failure";
import type { Files, FileWriter } from "../base/ports";
import { encodeUtf8, slicesOf } from "../base/text/utf8";
import { Condition } from "../device/condition";
import { storageFailure } from "../files/pending-file";
import { releaseSpare } from "../files/spare";
import { discard, OWN_FOLDER, temporaryName } from "../files/temporary";
import type { ByteSource } from "../net/http/source";
import type { Porthole } from "../porthole";

export interface IncomingText {
  /** The text, or its first piece. */
  readonly text: string;
  /** Gives the next piece of a long text, and "" at its end. */
  more?(): Promise<string>;
  /** A text with the same key as its source's last one is a repeat, and is left out. */
  readonly key?: number;
}

interface State {
  /** The number of the oldest message. */
  readonly first: number;
  /** The source of each message that waits. */
  readonly sources: readonly string[];
  readonly sentBytes: number;
  readonly lastKeys: Readonly<Record<string, number | undefined>>;
}

export const INBOX_KEY = "agent_inbox";
const MAX_WAITING = 32;
const SOURCE = /^[a-z]{1,12}$/;

/** Names come round again, so a file that a power cut left behind is replaced in time. */
function pathOf(number: number): string {
  return `${OWN_FOLDER}/inbox-${number % MAX_WAITING}`;
}

/** The oldest message that has not been answered. It comes again after a restart, until `finish`. */
export class Message {
  /** @internal */
  constructor(
    private readonly inbox: Inbox,
    private readonly files: Files,
    private readonly state: State,
  ) {}

  /** No other message of this device has it. */
  get id(): string {
    return `${this.state.first}`;
  }

  get source(): string {
    return this.state.sources[0];
  }

  /** As UTF-8. Opening it throws if its file is gone. */
  get text(): ByteSource {
    const path = pathOf(this.state.first);
    return { length: this.files.stat(path)?.size ?? 0, open: () => this.files.open(path) };
  }

  /** How many bytes of its answer were delivered before a restart. */
  get sentBytes(): number {
    return this.state.sentBytes;
  }

  markSent(bytes: number): void {
    this.inbox.markSent(bytes);
  }

  finish(): void {
    this.inbox.finish();
  }
}

/** Use one object for each device. */
export class Inbox {
  private state: State;
  private readonly hasMessage = new Condition(() => this.state.sources.length > 0);
  private readonly hasRoom = new Condition(() => !this.isFull);

  constructor(private readonly porthole: Porthole) {
    this.state = this.load() ?? { first: 0, sources: [], sentBytes: 0, lastKeys: {} };
  }

  /** Whether a message from `source` waits, or is being answered. */
  has(source: string): boolean {
    return this.state.sources.includes(source);
  }

  get isFull(): boolean {
    return this.state.sources.length >= MAX_WAITING;
  }

  /** Resolves when a message waits. */
  arrival(): Promise<void> {
    return this.hasMessage.wait();
  }

  /** Resolves when there is room for another message. */
  room(): Promise<void> {
    return this.hasRoom.wait();
  }

  /** Resolves once the message is in flash. `source` is up to 12 small letters. Rejects with `Busy` if the inbox is full. */
  async add(source: string, { text, more, key }: IncomingText): Promise<void> {
    if (!SOURCE.test(source)) throw invalidInput("A message's source is up to 12 small letters.");
    if (key !== undefined && key === this.state.lastKeys[source]) return;
    const { files } = this.porthole.ports;
    let temporary: string | undefined;
    let writer: FileWriter | undefined;
    try {
      if (!files.stat(OWN_FOLDER)) files.makeFolder(OWN_FOLDER);
      writer = files.create((temporary = temporaryName(this.porthole.ports)));
      for (; text; text = more ? await more() : "") for (const slice of slicesOf(text)) writer.write(encodeUtf8(slice));
      writer.flush();
      writer.close();
      this.append(temporary, source, key);
    } catch (error) {
      writer?.close();
      if (temporary) discard(files, temporary);
      const failure = storageFailure(error);
      // The owner must be able to ask for a file to be deleted.
      if (failure.code !== "NoSpace" || !releaseSpare(files)) throw failure;
      throw new Failure("NoSpace", "The flash was full.", "Send the message again.", true);
    }
  }

  /** The oldest message, if one waits. */
  first(): Message | undefined {
    return this.state.sources.length ? new Message(this, this.porthole.ports.files, this.state) : undefined;
  }

  /** @internal */
  markSent(sentBytes: number): void {
    this.advance({ sentBytes });
  }

  /** @internal */
  finish(): void {
    const { first, sources } = this.state;
    this.advance({ first: first + 1, sources: sources.slice(1), sentBytes: 0 });
    discard(this.porthole.ports.files, pathOf(first));
  }

  private append(temporary: string, source: string, key?: number): void {
    const { ports } = this.porthole;
    const { sources, lastKeys } = this.state;
    if (this.isFull) {
      throw new Failure("Busy", `${MAX_WAITING} messages are waiting.`, "Send it again when they are answered.", true);
    }
    // Numbers start from the clock, so that they are new to the history even after NVS has been erased.
    const first = this.state.first || Math.ceil(ports.now() / 1000);
    const state = { ...this.state, first, sources: [...sources, source], lastKeys: { ...lastKeys, [source]: key } };
    ports.files.rename(temporary, pathOf(first + sources.length));
    this.store(state);
    this.state = state;
    this.hasMessage.check();
  }

  /** What has been sent stays sent until a restart, even if NVS refuses the write. */
  private advance(change: Partial<State>): void {
    this.state = { ...this.state, ...change };
    this.hasRoom.check();
    try {
      this.store(this.state);
    } catch {
      // The next message's write stores it, or reports the cause.
    }
  }

  private store(state: State): void {
    this.porthole.ports.settings.set(this.porthole.namespace, INBOX_KEY, JSON.stringify(state));
  }

  /** Undefined if the key is absent, or holds something else. */
  private load(): State | undefined {
    try {
      const state = JSON.parse(this.porthole.ports.settings.get(this.porthole.namespace, INBOX_KEY) as string);
      return Array.isArray(state.sources) && state.lastKeys && state.first >= 0 ? state : undefined;
    } catch {
      return undefined;
    }
  }
}
