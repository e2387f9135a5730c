// A finished turn as later requests send it: without thinking, and with as many tool results shortened as is asked.
// One reader scans a message or a part of one, and a second follows it and copies what stays, so nothing is held.
import { JsonReader } from "../../base/json/reader";
import type { FileReader } from "../../base/ports";
import { encodeUtf8 } from "../../base/text/utf8";
import { type ByteSource, joined } from "../../net/http/source";
import { copy, reading, type Write } from "./files";

const SHORTENED = '"This old result was removed to save room."';
/** A result of up to this many bytes stays, as most failures do. */
const SHORT_BYTES = 320;
/** Above any message's: an event or a result has up to 64 levels of its own. */
const MAX_DEPTH = 128;
/** The deepest object that has anything to change: the `response` of a part's `functionResponse`. */
const MAX_SEARCHED_DEPTH = 6;
/** Of one message or part. A real one has an id and a signature for each call, and four more. */
const MAX_MEMBERS = 40;

/** The Responses API's own tools are refused without the reasoning that led to them. */
const THINKING_TYPE =
  /^((redacted_)?thinking|reasoning|(web_search|file_search|code_interpreter|image_generation)_call)$/;
const THINKING_MEMBER = /^(reasoning|reasoning_details|extra_content|thoughtSignature)$/;
/** The id of such an item makes the Responses API ask for the reasoning that came with it. */
const TIED_TYPE = /^(message|function_call)$/;
const RESULT = /^(tool\.content|tool_result\.content|function_call_output\.output|response\.(output|error))$/;
const SEARCHED = /^(tool_calls|functionResponse|response)$/;
const CHANGEABLE = /^(id|content|output|error|reasoning_content)$/;

/** The positions of `,"name":value,` in the turn. */
interface Member {
  readonly name: string;
  /** The name of the object around it, unless that is the message or part itself. */
  readonly owner: string;
  /** The end of the member before it; 0 for the first. */
  readonly before: number;
  readonly from: number;
  readonly valueAt: number;
  readonly to: number;
  /** The start of the next member, or of the last brace. */
  after: number;
}

/** A message, or a part of one. */
interface Item {
  readonly from: number;
  readonly members: Member[];
  /** Its type, or else its role. */
  kind: string;
  isThinking: boolean;
  /** Set once a message's list of parts has been read: whether any of them stayed. */
  hasParts?: boolean;
}

class Condenser {
  size = 0;
  /** How far the second reader has got. */
  private position = 0;

  constructor(
    private readonly scanner: JsonReader,
    private readonly follower: FileReader,
    private readonly partsName: string | undefined,
    private excess: number,
    private readonly write?: Write,
  ) {}

  readMessages(): void {
    const { scanner } = this;
    scanner.next();
    this.readObjects(() => this.readItem(() => this.put(this.size ? "," : ""), this.partsName));
    scanner.next();
  }

  /** Calls `introduce` before it writes anything of the item. */
  private readItem(introduce: () => void, partsName?: string): void {
    const { scanner } = this;
    const item: Item = { from: scanner.tokenAt, members: [], kind: "", isThinking: false };
    this.readMembers(item, "", partsName, introduce);
    // The APIs refuse a message that has no parts left.
    if (item.hasParts === false || (!item.hasParts && item.isThinking)) return;
    if (!item.hasParts) {
      introduce();
      this.skipTo(item.from);
      for (const member of item.members) this.change(item, member);
    }
    this.copyTo(scanner.position);
  }

  private readMembers(item: Item, owner: string, partsName?: string, introduce?: () => void): void {
    const { scanner } = this;
    for (let before = 0, last: Member | undefined; ; before = scanner.position) {
      const isEnd = scanner.next() === "end";
      if (last) last.after = isEnd ? last.to : scanner.tokenAt;
      if (isEnd) return;
      const from = scanner.tokenAt;
      const name = scanner.text();
      scanner.finishValue("name");
      const token = scanner.next();
      const valueAt = scanner.tokenAt;
      if (!owner && token === "string" && (name === "type" || (name === "role" && !item.kind))) {
        item.isThinking ||= THINKING_TYPE.test((item.kind = scanner.text()));
      }
      const isSearched = SEARCHED.test(name) && scanner.depth <= MAX_SEARCHED_DEPTH;
      if (token === "array" && name === partsName && introduce && !item.hasParts) this.readParts(item, introduce);
      else if (token === "object" && isSearched) this.readMembers(item, name);
      else if (token === "array" && isSearched) this.readObjects(() => this.readMembers(item, name));
      else scanner.finishValue(token);
      const to = scanner.position;
      // Gemini may give a signature a part of its own, with an empty text.
      if (!owner) item.isThinking ||= name === "thought" ? token === "true" : name === "text" && to - valueAt === 2;
      const isKept = (CHANGEABLE.test(name) || THINKING_MEMBER.test(name)) && item.members.length < MAX_MEMBERS;
      last = isKept ? { name, owner, before, from, valueAt, to, after: to } : undefined;
      if (last) item.members.push(last);
    }
  }

  private readObjects(read: () => void): void {
    for (let token; (token = this.scanner.next()) !== "end";) {
      if (token === "object") read();
      else this.scanner.finishValue(token);
    }
  }

  private readParts(message: Item, introduce: () => void): void {
    const start = this.scanner.position;
    message.hasParts = false;
    const introducePart = (): void => {
      if (message.hasParts) return this.put(",");
      message.hasParts = true;
      introduce();
      this.skipTo(message.from);
      this.copyTo(start);
    };
    this.readObjects(() => this.readItem(introducePart));
    this.skipTo(this.scanner.position - 1);
  }

  private change({ kind }: Item, { name, owner, before, from, valueAt, to, after }: Member): void {
    const bytes = to - valueAt;
    if (owner !== "response" && (THINKING_MEMBER.test(name) || (name === "id" && TIED_TYPE.test(kind)))) {
      // It takes the comma before it along, or the one after it if nothing before it stays.
      if (before && this.position <= before) this.replace(before, to, "");
      else this.replace(from, after, "");
    } else if (name === "reasoning_content") {
      // DeepSeek wants the member in every later request.
      this.replace(valueAt, to, '""');
    } else if (this.excess > 0 && bytes > SHORT_BYTES && RESULT.test(`${owner || kind}.${name}`)) {
      this.excess -= bytes - SHORTENED.length;
      this.replace(valueAt, to, SHORTENED);
    }
  }

  private replace(from: number, to: number, text: string): void {
    this.copyTo(from);
    this.skipTo(to);
    this.put(text);
  }

  private put(text: string): void {
    this.size += text.length;
    if (text) this.write?.(encodeUtf8(text));
  }

  private copyTo(position: number): void {
    this.size += position - this.position;
    this.skipTo(position, this.write);
  }

  private skipTo(position: number, write?: Write): void {
    if (this.write) copy(this.follower, write, position - this.position);
    this.position = position;
  }
}

/**
 * Gives the size of `turn` without its thinking, and with its first results shortened until they have given up `excess`
 * bytes. With `write`, it also writes that. Throws a `JsonError` for a damaged turn.
 */
export function condense(turn: ByteSource, partsName: string | undefined, excess: number, write?: Write): number {
  const list = joined(() => ["[", turn, "]"]);
  return reading(list, (source) =>
    reading(list, (follower) => {
      const condenser = new Condenser(
        new JsonReader({ source, maxDepth: MAX_DEPTH }),
        follower,
        partsName,
        excess,
        write,
      );
      condenser.readMessages();
      return condenser.size;
    }),
  );
}
