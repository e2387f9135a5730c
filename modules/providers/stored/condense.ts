// A finished turn as later requests send it: without thinking, and with as many tool results shortened as is asked.
// One reader scans a message or a part of one, and a second follows it and copies what stays, so nothing is held.
// Nothing recurses, as the app's frames and the file system's leave little of XS's stack.
import { JsonReader, type Token } from "../../base/json/reader";
import type { FileReader } from "../../base/ports";
import { encodeUtf8 } from "../../base/text/utf8";
import type { ByteSource } from "../../net/http/source";
import { copy, type Write } from "./files";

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
  to: number;
  /** The start of the next member, if there is one. */
  after?: number;
}

/** A message, or a part of one. */
interface Item {
  readonly from: number;
  /** Those that may have to change. */
  readonly members: Member[];
  /** Of a part. */
  readonly message?: Item;
  /** Its type, or else its role. */
  kind: string;
  isThinking: boolean;
  /** Of a message that has a list of parts: that member, and whether any part has stayed. */
  parts?: Member;
  hasParts?: boolean;
}

/** An open object or list. One without an owner is an item, or a list of items. */
interface Container {
  readonly isList: boolean;
  readonly owner: string;
  readonly item?: Item;
  last?: Member;
}

class Condenser {
  size = 0;
  /** How far the second reader has got. Positions count the bracket that the scanner is given first. */
  private position = 1;

  constructor(
    private readonly scanner: JsonReader,
    private readonly follower: FileReader,
    private readonly partsName: string | undefined,
    private excess: number,
    private readonly write?: Write,
  ) {}

  run(): void {
    const { scanner } = this;
    const open: Container[] = [{ isList: true, owner: "" }];
    scanner.next();
    for (let top; (top = open[open.length - 1]);) {
      const { isList, owner, item, last } = top;
      if (last) last.to = scanner.position;
      const token = scanner.next();
      if (token === "end") {
        open.pop();
        if (item && !owner && !isList) this.writeItem(item);
      } else if (token === "name") {
        const inner = this.readMember(top, item as Item);
        if (inner) open.push(inner);
      } else if (token === "object") {
        const from = scanner.tokenAt;
        open.push({
          isList: false,
          owner,
          item: owner ? item : { from, members: [], message: item, kind: "", isThinking: false },
        });
      } else scanner.finishValue(token);
    }
    scanner.next();
  }

  /** Reads the member's value too, unless it gives that as a container to search. */
  private readMember(object: Container, item: Item): Container | undefined {
    const { scanner } = this;
    const { owner, last } = object;
    const from = scanner.tokenAt;
    const name = scanner.text();
    scanner.finishValue("name");
    const token = scanner.next();
    if (last) last.after = from;
    object.last = { name, owner, before: last?.to ?? 0, from, valueAt: scanner.tokenAt, to: 0 };
    if (token === "array" && name === this.partsName && !owner && !item.message && !item.parts) {
      item.parts = object.last;
      return { isList: true, owner: "", item };
    }
    if ((token === "array" || token === "object") && SEARCHED.test(name) && scanner.depth <= MAX_SEARCHED_DEPTH) {
      return { isList: token === "array", owner: name, item };
    }
    if ((CHANGEABLE.test(name) || THINKING_MEMBER.test(name)) && item.members.length < MAX_MEMBERS)
      item.members.push(object.last);
    if (!owner) this.classify(item, name, token);
    scanner.finishValue(token);
    return undefined;
  }

  private classify(item: Item, name: string, token: Token): void {
    const { scanner } = this;
    if (name === "thought") item.isThinking ||= token === "true";
    if (token !== "string") return;
    // Gemini may give a signature a part of its own, with an empty text.
    if (name === "text") item.isThinking ||= scanner.start === scanner.end;
    if (name !== "type" && (name !== "role" || item.kind)) return;
    item.kind = scanner.text();
    item.isThinking ||= THINKING_TYPE.test(item.kind);
  }

  /** Called at the item's end. A message's parts have been written by then. */
  private writeItem(item: Item): void {
    const { message, parts } = item;
    // The APIs refuse a message that has no parts left.
    if (parts ? !item.hasParts : item.isThinking) return;
    if (parts) this.skipTo(parts.to - 1);
    else {
      this.put(this.size ? "," : "");
      if (message?.parts && !message.hasParts) {
        message.hasParts = true;
        this.skipTo(message.from);
        this.copyTo(message.parts.valueAt + 1);
      }
      this.skipTo(item.from);
      for (const member of item.members) this.change(item, member);
    }
    this.copyTo(this.scanner.position);
  }

  private change({ kind }: Item, { name, owner, before, from, valueAt, to, after = to }: Member): void {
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

/** A turn's messages as one list. */
function bracketed(messages: FileReader): FileReader {
  let brackets = 0;
  function read(into: Uint8Array): number {
    const count = brackets === 1 ? messages.read(into) : 0;
    if (count || brackets === 2) return count;
    into[0] = "[]".charCodeAt(brackets++);
    return 1;
  }
  return { read, close: () => messages.close() };
}

/**
 * Gives the size of `turn` without its thinking, and with its first results shortened until they have given up `excess`
 * bytes. With `write`, it also writes that. Throws a `JsonError` for a damaged turn.
 */
export function condense(turn: ByteSource, partsName: string | undefined, excess: number, write?: Write): number {
  let source, follower;
  try {
    source = bracketed(turn.open());
    follower = turn.open();
    const condenser = new Condenser(
      new JsonReader({ source, maxDepth: MAX_DEPTH }),
      follower,
      partsName,
      excess,
      write,
    );
    condenser.run();
    return condenser.size;
  } finally {
    source?.close();
    follower?.close();
  }
}
