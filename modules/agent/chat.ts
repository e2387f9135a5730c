// Sends a text of any length to a chat, as messages that the chat takes.
import type { Failure } from "../base/failure";
import { JsonText } from "../base/json/values";
import { noMemory } from "../base/memory/budget";
import { ByteBuffer } from "../base/memory/buffer";
import { encodeUtf8 } from "../base/text/utf8";
import type { Device } from "../device/device";
import { report, retrying } from "./retry";

/** Makes one attempt to send one message. `text` is to be written as a part of some JSON, by `fetch` or `announce`. */
export type Say = (text: string | JsonText) => Promise<unknown>;

/** Telegram takes 4,096 UTF-16 units, and no character has more of those than it has bytes. */
const MAX_PART_BYTES = 4096;
/** A part ends at a line's end, or else at a space, if there is one this near to its limit. */
const BREAK_BYTES = 512;
const BREAKS = Object.freeze([0x0a, 0x20]);

/** Fills `part` with what follows the first `skipped` bytes. */
function fill(part: ByteBuffer, pieces: Iterable<string>, skipped: number): void {
  for (const piece of pieces) {
    const bytes = encodeUtf8(piece);
    const didFit = part.write(bytes.subarray(Math.min(skipped, bytes.length)));
    skipped = Math.max(0, skipped - bytes.length);
    if (didFit) continue;
    if (part.length < MAX_PART_BYTES) throw noMemory("the answer");
    return part.truncate(breakIn(part));
  }
}

function breakIn(part: ByteBuffer): number {
  for (const byte of BREAKS) {
    for (let end = part.length; end > part.length - BREAK_BYTES; end--) if (part.at(end - 1) === byte) return end;
  }
  return part.characterBoundary(part.length);
}

/** Only the chat's own refusal is final. Anything else may pass, or be mended by the owner. */
function isRefusal({ code, retryable }: Failure): boolean {
  return code === "StatusNotAccepted" && !retryable;
}

/**
 * Sends the message that starts `from` bytes into a text, and gives its length, which is 0 at the text's end. It tries
 * until the chat takes or refuses it, and rejects only if the text cannot be read.
 */
export function sayPart(device: Device, say: Say, pieces: () => Iterable<string>, from: number): Promise<number> {
  let isRead = false;
  async function attempt(): Promise<number> {
    const part = new ByteBuffer(device.porthole.budget.lease(), MAX_PART_BYTES);
    try {
      isRead = false;
      fill(part, pieces(), from);
      isRead = true;
      if (part.length) await say(new JsonText(part));
    } catch (error) {
      if (!isRefusal(error as Failure)) throw error;
      report(device, error);
    } finally {
      part.lease.close();
    }
    return part.length;
  }
  return retrying(device, attempt, (failure) => isRead || failure.retryable);
}
