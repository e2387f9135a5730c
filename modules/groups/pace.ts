import { HTTP_FIELDS } from "./fields";

/** Another try is seldom exactly as fast. */
const MARGIN = 1.25;

/** When a body began, in the call's time, and how many of its bytes are wanted, if that is known. */
export interface BodyStart {
  readonly atMs: number;
  readonly length?: number;
}

/** The hint for a save that ran out of time. Flash is slow, so a healthy transfer can. */
export function timeoutHint(start: BodyStart | undefined, bytes: number, elapsedMs: number): string | undefined {
  if (!start || !bytes) return undefined;
  const { atMs, length } = start;
  const mostMs = HTTP_FIELDS.timeout_ms.maximum;
  const came = `${bytes}${length === undefined ? "" : ` of ${length}`} bytes came, and nothing was saved.`;
  const neededMs = length === undefined ? elapsedMs : atMs + ((elapsedMs - atMs) * length) / bytes;
  if (neededMs >= mostMs)
    return `${came} It needs more than timeout_ms allows, at most ${mostMs}. Fetch something smaller.`;
  if (length === undefined) return `${came} The server gave no length, so try timeout_ms ${mostMs}.`;
  return `${came} At that rate, timeout_ms ${Math.min(mostMs, Math.ceil((neededMs * MARGIN) / 1000) * 1000)} would do.`;
}
