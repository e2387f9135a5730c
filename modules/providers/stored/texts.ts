import { JsonSpan } from "../../base/json/span";
import { ByteBuffer } from "../../base/memory/buffer";
import { outOfRoom, toText } from "../../net/fetch/values";
import type { ByteSource } from "../../net/http/source";
import type { Porthole } from "../../porthole";
import { copy, reading } from "./files";

/** Visits the strings that a message of any of the APIs has for a person: its text or refusal, and no thinking. */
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

/** Those strings, joined, of the messages that `turn` has after its first `from` bytes. Throws `NoSpace`. */
export function storedText({ budget, ports }: Porthole, turn: ByteSource, from: number): string {
  const lease = budget.lease();
  const [json, text] = [new ByteBuffer(lease), new ByteBuffer(lease)];
  function check(didFit: boolean): void {
    if (!didFit) throw outOfRoom(lease, "The message");
  }
  try {
    check(json.writeText("["));
    reading(turn, (reader) => {
      copy(reader, undefined, from);
      copy(reader, (bytes) => check(json.write(bytes)));
    });
    check(json.writeText("]"));
    JsonSpan.of(json).forEach((message) =>
      textsOf(message, (span) => {
        for (const piece of span.texts()) check(text.writeText(piece));
      }),
    );
    json.close();
    return toText(ports, text, "The message");
  } finally {
    lease.close();
  }
}
