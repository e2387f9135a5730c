import type { CallContext } from "../capability/call";
import { Failure, toResult } from "../capability/failure";
import type { ToolResult } from "../capability/registry";
import { jsonSlices } from "../console/json-writer";
import type { Porthole } from "../porthole";
import { encodeUtf8 } from "../text/utf8";

/** A call's result, and the same as JSON. */
export interface Outcome {
  readonly result: ToolResult;
  readonly text: string;
}

/** The text is in the heap twice while it grows, and the app has yet to put it in a request. */
const TEXT_SHARE = 1 / 3;
/** A body of this share of the free heap fits the text's even if every character needs a backslash. */
const BODY_SHARE = 1 / 8;

/** `value` as JSON, given up as soon as it is over `maxBytes`. */
function boundedJson(value: unknown, maxBytes: number): { text: string; fits: boolean } {
  let text = "";
  let bytes = 0;
  for (const slice of jsonSlices(value)) {
    text += slice;
    bytes += encodeUtf8(slice).length;
    if (bytes > maxBytes) return { text, fits: false };
  }
  return { text, fits: true };
}

/** The registry copies an input before it weighs it. What is too large is cut to where it is still refused. */
function boundedInput(input: unknown, maxBytes: number): unknown {
  if (typeof input === "string") return input.length > maxBytes ? "?".repeat(maxBytes + 1) : input;
  try {
    return boundedJson(input ?? {}, maxBytes).text;
  } catch {
    // The registry says why it is not JSON.
    return input;
  }
}

function tooLarge(status?: number): Outcome {
  const message = "The call ran, but its result does not fit in the device's memory as text.";
  const hint = "If it is safe to repeat, ask for less with max_body_bytes, or save the body to a file.";
  const result = { ...toResult(new Failure("NoSpace", message, hint)), status };
  return { result, text: JSON.stringify(result) };
}

/** `context`, with bodies held to `share` of the heap that is free now. */
export function withinHeap<C extends CallContext>({ ports }: Porthole, share: number, context?: C): C {
  const fitting = Math.max(1, Math.floor(ports.bodyCeiling() * share));
  return { ...context, maxBodyBytes: Math.min(fitting, context?.maxBodyBytes ?? Infinity) } as C;
}

/** Runs a model's call so that the heap can take its result as text too. Always resolves. */
export async function callForText(
  porthole: Porthole,
  name: unknown,
  input: unknown,
  context?: CallContext,
): Promise<Outcome> {
  const { ports, registry } = porthole;
  input = boundedInput(input, ports.limits.inputBytes);
  const tool = typeof name === "string" ? name : "";
  const result = await registry.call(tool, input, withinHeap(porthole, BODY_SHARE, context));
  // A failure is short, and says more than that it did not fit.
  const { text, fits } = boundedJson(result, result.error ? Infinity : ports.bodyCeiling() * TEXT_SHARE);
  return fits ? { result, text } : tooLarge(result.status);
}
