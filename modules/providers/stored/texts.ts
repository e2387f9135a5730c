// The words of prompts and answers. They may be larger than the script heap, so they pass in short pieces.
import { JsonReader, readerOver } from "../../base/json/reader";
import { JsonSpan } from "../../base/json/span";
import type { ByteBuffer } from "../../base/memory/buffer";
import { decodeText } from "../../base/text/decode-text";
import { characterBoundary, slicesOf } from "../../base/text/utf8";
import type { ByteSource } from "../../net/http/source";

const PIECE_BYTES = 256;

/** Visits the strings that a reply's message has for a person, in any of the APIs: text or a refusal, and no thinking. */
export function textsOf(message: JsonSpan, visit: (text: JsonSpan) => void): void {
  const [type, ...members] = message.pick("type", "content", "parts", "refusal");
  if (type?.short() === "reasoning") return;
  for (const member of members) {
    if (member?.kind === "string") visit(member);
    if (member?.kind !== "array") continue;
    member.forEach((part) => {
      const [thought, refusal, text = refusal] = part.pick("thought", "refusal", "text");
      if (text?.kind === "string" && thought?.kind !== "true") visit(text);
    });
  }
}

/** The same for a reply's messages, which have commas between them. */
export function writeAnswer(messages: ByteBuffer, write: (text: string) => void): void {
  for (let from = 0, to; from < messages.length; from = to + 1) {
    const reader = readerOver(messages, from);
    const token = reader.next();
    reader.finishValue(token);
    to = from + reader.position;
    textsOf(new JsonSpan(messages, from, to, token), (text) => {
      for (const piece of text.texts()) write(piece);
    });
  }
}

/** UTF-8 as text, in pieces that split no character. */
export function* decoded(source: Pick<ByteSource, "open">): Generator<string> {
  const reader = source.open();
  try {
    const bytes = new Uint8Array(PIECE_BYTES);
    for (let kept = 0, count = 1; count;) {
      count = reader.read(bytes.subarray(kept));
      const filled = kept + count;
      const end = count ? characterBoundary(bytes, filled) : filled;
      if (end) yield decodeText(bytes.subarray(0, end));
      bytes.copyWithin(0, end, filled);
      kept = filled - end;
    }
  } finally {
    reader.close();
  }
}

/** The text of a stored prompt of any of the APIs, and then `postscript`. */
export function* promptText(message: ByteSource, postscript: string): Generator<string> {
  const source = message.open();
  try {
    const reader = new JsonReader({ source });
    for (let name = "", token; (token = reader.next()) !== "done";) {
      if (token === "name") name = reader.text();
      else if (token === "string" && (name === "content" || name === "text")) yield* slicesOf(reader.text());
    }
    yield postscript;
  } finally {
    source.close();
  }
}

// So that the linker leaves them in flash.
Object.freeze(decoded.prototype);
Object.freeze(promptText.prototype);
