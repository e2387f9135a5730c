import { type CallContext, FRESH_STACK } from "../capability/call";
import { Failure, toResult } from "../capability/failure";
import type { ToolResult } from "../capability/registry";
import { workableBytes } from "../capability/room";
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
/** A heap that cannot work on this much text besides the input is crowded. */
const ROOMY_CHARS = 4096;

/** `value` as JSON, or undefined as soon as it is over `maxBytes`. */
function boundedJson(value: unknown, maxBytes: number): string | undefined {
  let text = "";
  let bytes = 0;
  for (const slice of jsonSlices(value)) {
    text += slice;
    bytes += encodeUtf8(slice).length;
    if (bytes > maxBytes) return undefined;
  }
  return text;
}

/** The registry copies an input before it weighs it, so it gets a short stand-in for one that is too long. */
function boundedInput(input: unknown, maxBytes: number): unknown {
  try {
    const text = typeof input === "string" ? input : boundedJson(input ?? {}, maxBytes);
    return text === undefined || text.length > maxBytes ? "?".repeat(maxBytes + 1) : text;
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
export function withinHeap<C extends CallContext>(
  { ports, gate }: Porthole,
  share: number,
  context?: C,
  inputChars = 0,
): C {
  const wanted = ROOMY_CHARS + inputChars;
  // An idle https connection has a large part of a chip's heap set aside.
  if (workableBytes(ports, wanted) < wanted) gate.closeIdle();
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
  await FRESH_STACK;
  const { ports, registry } = porthole;
  input = boundedInput(input, ports.limits.inputBytes);
  const tool = typeof name === "string" ? name : "";
  const capped = withinHeap(porthole, BODY_SHARE, context, (input as string).length);
  const result = await registry.call(tool, input, capped);
  // A failure is short, and says more than that it did not fit.
  let text = boundedJson(result, result.error ? Infinity : ports.bodyCeiling() * TEXT_SHARE);
  if (text === undefined) {
    porthole.gate.closeIdle();
    text = boundedJson(result, ports.bodyCeiling() * TEXT_SHARE);
  }
  return text === undefined ? tooLarge(result.status) : { result, text };
}
