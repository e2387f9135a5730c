// The tool calls of a Chat Completions stream. Compatible servers repeat, vary or leave out a piece's index, id and name.
import type { JsonSpan } from "../../base/json/span";
import { ByteBuffer } from "../../base/memory/buffer";
import { bounded, type Draft, label, MAX_CALLS, tooManyCalls } from "./draft";
import { CallInput } from "./input";

export interface FunctionCall {
  readonly name?: string;
  readonly arguments?: unknown;
}

export interface ChatCall {
  readonly id?: string;
  readonly function?: FunctionCall;
}

interface OpenCall {
  readonly index: string;
  id: string;
  name: string;
  readonly input: CallInput;
  /** Gemini's signature, on its compatible endpoint. */
  extra?: ByteBuffer;
}

/** Whether a piece with this id and name starts another call than `last`, which has the same index. */
function startsCall(last: OpenCall, id: string, name: string): boolean {
  const isRenamed = !!name && !!last.name && name !== last.name;
  if (id && last.id && id !== last.id) return last.input.isWhole || isRenamed;
  return last.input.isWhole && (isRenamed || (!last.id && !!name && name === last.name));
}

function haveSameBytes(one: ByteBuffer, other: ByteBuffer): boolean {
  if (one.length !== other.length) return false;
  for (let at = 0; at < one.length; at++) if (one.at(at) !== other.at(at)) return false;
  return true;
}

export class ChatCalls {
  private readonly calls: OpenCall[] = [];

  constructor(private readonly draft: Draft<ChatCall>) {}

  get isEmpty(): boolean {
    return !this.calls.length;
  }

  read(piece: JsonSpan): void {
    const { draft } = this;
    const [index, id, invoked, extra] = piece.pick("index", "id", "function", "extra_content");
    const [named, input] = invoked?.pick("name", "arguments") ?? [];
    const name = label(named);
    const call = this.find(label(index), label(id), name);
    // A name comes in pieces, or again from its start.
    call.name = name.startsWith(call.name) ? name : bounded(call.name + name);
    call.input.add(input);
    if (extra && !call.extra) draft.write((call.extra = new ByteBuffer(draft.lease)), extra);
  }

  /** Writes the message's `tool_calls`, after a comma. */
  finish(): void {
    let last: OpenCall | undefined;
    for (const call of this.calls) {
      const { index, id, name, input } = call;
      const wasEmpty = input.isEmpty;
      const json = input.finish();
      // What looked like the start of another call may have been the end of the last one, or all of it again.
      if (last?.index === index) {
        if (!name || (!id && name === last.name && (wasEmpty || haveSameBytes(input.json, last.input.json)))) continue;
      }
      this.write(call, json, last ? "," : ',"tool_calls":[');
      last = call;
    }
    if (last) this.draft.write(this.draft.messages, "]");
  }

  private find(index: string, id: string, name: string): OpenCall {
    const { calls } = this;
    const candidates = calls.filter((it) => !index || it.index === index);
    const last = candidates.filter((it) => id && it.id === id).pop() ?? candidates.pop();
    if (last && !startsCall(last, id, name)) last.id ||= id;
    else if (calls.push({ index, id, name: "", input: new CallInput(this.draft) }) > MAX_CALLS) throw tooManyCalls();
    else return calls[calls.length - 1];
    return last;
  }

  private write(call: OpenCall, input: unknown, before: string): void {
    const { draft } = this;
    const { messages } = draft;
    const id = draft.callId(call.id);
    // The API refuses an empty name.
    const name = call.name || "unnamed";
    draft.addCall({ id, function: { name, arguments: input } });
    const opening = `{"id":${JSON.stringify(id)},"type":"function","function":{"name":${JSON.stringify(name)}`;
    draft.write(messages, before, opening, ',"arguments":');
    call.input.writeAs("string");
    draft.write(messages, "}");
    if (call.extra) draft.write(messages, ',"extra_content":', call.extra);
    draft.write(messages, "}");
  }
}
