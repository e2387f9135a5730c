// What a line on a board's port is. The console shares the port with the ROM's, the bootloader's and the system's logs.
import { isObject } from "../../modules/call/schema";

export type Id = string | number | undefined;

export type Heard =
  | { readonly kind: "result"; readonly id: Id; readonly text: string; readonly result: Record<string, unknown> }
  | { readonly kind: "event"; readonly id: Id; readonly text: string }
  /** A reply that something else was written into, or that was cut short. */
  | { readonly kind: "damaged"; readonly id: Id }
  | { readonly kind: "boot" }
  | { readonly kind: "noise"; readonly text: string };

const MAX_ID_CHARS = 128;
const MESSAGE_START = /\{"(id|event|result)":/;
const REPLY_START = /^\{(?:"id":(-?\d+|"[^"\\\0-\x1f]*"),)?"result":/;
const ROM_BANNER = /ESP-ROM:|rst:0x[\da-f]+ \(|ets \w{3} +\d+ \d{4} /;
/**
 * An Improv frame, meant for a browser that had the port before, or what follows a line feed inside one that lists a
 * network. A stranger chooses that network's name, which could pass for a message.
 */
const IMPROV_FRAME = /IMPROV\x01|\d(\x03YES|\x02NO)/;

/** A board takes a DEL that reaches it on its own for the backspace key. The escape means the same in JSON. */
export function escapeDelete(line: string): string {
  return line.replaceAll("\x7f", "\\u007f");
}

export function objectIn(text: string): Record<string, unknown> | undefined {
  try {
    const value = JSON.parse(text);
    return isObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** The id that the console answers a request under. */
export function idOf({ id }: Record<string, unknown> = {}): Id {
  return typeof id === "number" || (typeof id === "string" && id.length <= MAX_ID_CHARS) ? id : undefined;
}

export function hear(line: string): Heard {
  if (IMPROV_FRAME.test(line)) return { kind: "noise", text: "" };
  // Noise need not end with a line feed.
  const text = line.slice(Math.max(0, line.search(MESSAGE_START))).trim();
  const message = objectIn(text);
  const id = idOf(message);
  if (isObject(message?.result)) return { kind: "result", id, text, result: message.result };
  if (isObject(message?.event)) return message.event.type === "ready" ? { kind: "boot" } : { kind: "event", id, text };
  if (ROM_BANNER.test(line)) return { kind: "boot" };
  const start = REPLY_START.exec(text);
  return start ? { kind: "damaged", id: start[1] && JSON.parse(start[1]) } : { kind: "noise", text: line.trim() };
}
