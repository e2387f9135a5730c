// The Messages API: a block starts, grows by deltas and stops. It goes back with all its members.
import { JsonSpan } from "../../base/json/span";
import { ByteBuffer } from "../../base/memory/buffer";
import { replyFailure } from "../../net/fetch/status";
import { badResponse } from "../../net/http/response-head";
import { counts, type Draft, label, MAX_CALLS, MAX_ITEMS, type StreamReader } from "./draft";
import { CallInput } from "./input";

export interface AnthropicCall {
  readonly id?: string;
  readonly name?: string;
  readonly input?: unknown;
}

interface OpenBlock {
  readonly index: string;
  readonly start: ByteBuffer;
  /** By the place of their names in `TEXTS`. */
  readonly texts: (ByteBuffer | undefined)[];
  input?: CallInput;
  citations?: ByteBuffer;
}

/** The last two are a compaction block's. */
const TEXTS = Object.freeze(["text", "thinking", "signature", "content", "encrypted_content"]);
const COUNTS = Object.freeze([
  "input_tokens",
  "cache_creation_input_tokens",
  "cache_read_input_tokens",
  "output_tokens",
]);
const CUT_SHORT = /^(max_tokens|model_context_window_exceeded)$/;

export class AnthropicReader implements StreamReader {
  private readonly open: OpenBlock[] = [];
  private reason = "end_turn";
  /** The latest of each of `COUNTS`. */
  private readonly tokens = [0, 0, 0, 0];

  constructor(private readonly draft: Draft<AnthropicCall>) {}

  read(event: JsonSpan): void {
    const { draft, open } = this;
    const [type, index, block, delta, message, usage, error] = event.pick(
      "type",
      "index",
      "content_block",
      "delta",
      "message",
      "usage",
      "error",
    );
    if (error) throw replyFailure(error);
    switch (label(type)) {
      case "message_start":
        return message && this.readStart(message);
      case "content_block_start":
        return block && void this.start(label(index), block);
      case "content_block_delta":
        return delta && this.grow(this.find(index), delta);
      case "content_block_stop":
        return this.stop(this.find(index));
      case "message_delta":
        this.reason = label(delta?.pick("stop_reason")[0]) || this.reason;
        return this.count(usage);
      case "message_stop":
        while (open.length) this.stop(open[0]);
        draft.stopReason = this.reason;
        draft.truncated = CUT_SHORT.test(this.reason);
    }
  }

  /** The API refuses a message with no content, so there is none then. */
  finish(): void {
    if (this.draft.messages.length) this.draft.write(this.draft.messages, "]}");
  }

  /** Its content is mostly empty, but may be the whole reply. */
  private readStart(message: JsonSpan): void {
    const [content, reason, usage] = message.pick("content", "stop_reason", "usage");
    for (const block of content?.items(MAX_ITEMS) ?? []) this.stop(this.start("", block));
    this.reason = label(reason) || this.reason;
    this.count(usage);
  }

  /** `input_tokens` leaves out what the cache took or gave. */
  private count(usage: JsonSpan | undefined): void {
    if (!usage) return;
    const { tokens } = this;
    counts(usage, ...COUNTS).forEach((count, at) => (tokens[at] = count ?? tokens[at]));
    this.draft.usage = { inputTokens: tokens[0] + tokens[1] + tokens[2], outputTokens: tokens[3] };
  }

  private find(index: JsonSpan | undefined): OpenBlock {
    const wanted = label(index);
    const block = this.open.find((it) => it.index === wanted);
    if (!block) throw badResponse("an event for a block that is not open");
    return block;
  }

  private start(index: string, given: JsonSpan): OpenBlock {
    const { draft } = this;
    const block: OpenBlock = { index, start: new ByteBuffer(draft.lease), texts: [] };
    if (this.open.push(block) > MAX_CALLS) throw badResponse(`over ${MAX_CALLS} open blocks`);
    draft.write(block.start, given);
    this.addTexts(block, given.pick(...TEXTS));
    return block;
  }

  private grow(block: OpenBlock, delta: JsonSpan): void {
    const [json, citation, ...texts] = delta.pick("partial_json", "citation", ...TEXTS);
    if (json && !json.isEmpty) (block.input ??= new CallInput(this.draft)).add(json);
    if (citation) block.citations = this.draft.push(block.citations, citation);
    this.addTexts(block, texts);
  }

  private addTexts({ texts }: OpenBlock, pieces: (JsonSpan | undefined)[]): void {
    pieces.forEach((piece, at) => (texts[at] = this.draft.extend(texts[at], piece)));
    this.draft.say(pieces[0]);
  }

  private stop(block: OpenBlock): void {
    const { draft } = this;
    this.open.splice(this.open.indexOf(block), 1);
    const start = JsonSpan.of(block.start);
    const [type, given, name, first, text] = start.pick("type", "id", "name", "input", "text");
    const isCall = label(type) === "tool_use";
    if (isCall || first) block.input ??= new CallInput(draft, first);
    const input = block.input?.finish();
    const id = isCall ? draft.callId(label(given), true) : "";
    if (isCall) draft.addCall({ id, name: label(name), input });
    // The API refuses an empty text.
    if (type && !(text?.isEmpty && !block.texts[0])) this.writeBlock(block, type, id);
    block.start.close();
  }

  private writeBlock({ start, texts, citations, input }: OpenBlock, type: JsonSpan, id: string): void {
    const { draft } = this;
    const { messages } = draft;
    const replaced = TEXTS.filter((_, at) => texts[at]).concat(citations ? "citations" : [], id ? "id" : []);
    draft.write(messages, messages.length ? "," : '{"role":"assistant","content":[');
    draft.reopen(messages, JsonSpan.of(start), "type", "input", ...replaced);
    draft.write(messages, '"type":', type, id && `,"id":${JSON.stringify(id)}`);
    TEXTS.forEach((name, at) => texts[at] && draft.write(messages, `,"${name}":`, texts[at], '"'));
    if (citations) draft.write(messages, ',"citations":', citations, "]");
    if (input) draft.write(messages, ',"input":');
    input?.writeAs("object");
    draft.write(messages, "}");
  }
}
