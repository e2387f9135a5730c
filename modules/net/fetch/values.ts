// Strings and objects for the app from bytes on a lease, as far as the script heap has room for them.
import { Failure, messageOf } from "../../base/failure";
import { readerOver } from "../../base/json/reader";
import { JsonText } from "../../base/json/values";
import { type Lease, noMemory } from "../../base/memory/budget";
import { ByteBuffer } from "../../base/memory/buffer";
import { buildResult, HeapGuard } from "../../base/memory/heap";
import type { Ports } from "../../base/ports";
import { decodeUtf8 } from "../../base/text/utf8";

const SLICE_BYTES = 512;

export function tooLarge(what: string): Failure {
  return new Failure("NoSpace", `${what} does not fit in memory.`, "Ask for less, or read it as a stream.");
}

/** For a write that `lease` refused. That may pass if most of the budget is with others. */
export function outOfRoom({ used, budget }: Lease, what: string): Failure {
  return used < (budget.size - budget.free) / 4 ? noMemory(what.toLowerCase()) : tooLarge(what);
}

/** Calls `visit` on stretches that split no character, until it gives false. */
function everySlice(buffer: ByteBuffer, visit: (from: number, to: number) => boolean): boolean {
  for (let at = 0, end; at < buffer.length; at = end) {
    end = at + SLICE_BYTES < buffer.length ? buffer.characterBoundary(at + SLICE_BYTES) : buffer.length;
    if (!visit(at, end)) return false;
  }
  return true;
}

/** Bad UTF-8 becomes U+FFFD. Throws `NoSpace`. */
export function toText(ports: Ports, buffer: ByteBuffer, what: string): string {
  if (buffer.length <= SLICE_BYTES) return buffer.text();
  const isSound = everySlice(buffer, (from, to) => decodeUtf8(buffer.bytes(from, to)) !== undefined);
  const sound = isSound ? buffer : new ByteBuffer(buffer.lease);
  try {
    if (!isSound && !everySlice(buffer, (from, to) => sound.writeText(buffer.text(from, to)))) throw tooLarge(what);
    const holder: Record<string, unknown> = { text: new JsonText(sound) };
    buildResult(ports, holder);
    return holder.text as string;
  } catch {
    throw tooLarge(what);
  } finally {
    if (!isSound) sound.close();
  }
}

/** For an error of reading JSON or of building its values. */
export function unreadable(what: string, error: unknown): Failure {
  if (error instanceof Failure) return tooLarge(what);
  return new Failure("RequestFailed", `${what} is not valid JSON: ${messageOf(error)}.`, "Check the URL and request.");
}

/** An integer that a double cannot hold is a string of its digits. Throws `NoSpace` or `RequestFailed`. */
export function toValue(ports: Ports, buffer: ByteBuffer, what: string): unknown {
  try {
    const reader = readerOver(buffer);
    const value = new HeapGuard(ports).build(reader, reader.next());
    reader.next();
    return value;
  } catch (error) {
    throw unreadable(what, error);
  }
}
