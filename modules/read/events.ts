// An event stream has no end, so the deadline is how a read of one ends.
import { Failure } from "../base/failure";
import { JsonText } from "../base/json/values";

const LINE_FEED = 10;
const CARRIAGE_RETURN = 13;

/** The result for the whole events in `body`, if `error` is the deadline and there are any. Else it throws `error`. */
export function eventsBefore(error: unknown, body: unknown): { body: JsonText; truncated: true; hint: string } {
  if (!(error instanceof Failure && error.code === "Timeout" && body instanceof JsonText)) throw error;
  const { buffer } = body;
  const endsBlankLine = (at: number): boolean => {
    const last = buffer.at(at);
    const start = last === LINE_FEED && buffer.at(at - 1) === CARRIAGE_RETURN ? at - 1 : at;
    return start > 0 && isLineEnd(last) && isLineEnd(buffer.at(start - 1));
  };
  let end = buffer.length;
  while (end > 1 && !endsBlankLine(end - 1)) end--;
  if (end <= 1) throw error;
  buffer.truncate(end);
  return { body, truncated: true, hint: "These events came before timeout_ms ran out. The stream had not ended." };
}

function isLineEnd(byte: number): boolean {
  return byte === LINE_FEED || byte === CARRIAGE_RETURN;
}
