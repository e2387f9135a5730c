import { Failure, toResult } from "../base/failure";
import { ByteBuffer } from "../base/memory/buffer";
import { buildJsonText } from "../base/memory/heap";
import type { Ports } from "../base/ports";
import type { CallContext } from "../call/call";
import type { ToolResult } from "../call/results";
import { toValue } from "../net/fetch/values";
import type { Porthole } from "../porthole";

/** A call's result, and the same as JSON. A shape gets the one that it asks for, and `result.error` either way. */
export interface Outcome {
  readonly result: ToolResult;
  readonly text: string;
  /** For a shape that takes both: the text's value, if the heap has room for it too. */
  readonly structured?: Record<string, unknown>;
}

function tooLarge(status?: number): Outcome {
  const message = "The call ran, but its result does not fit in the device's memory as text.";
  const hint = "If it is safe to repeat, ask for less with max_body_bytes, or save the body to a file.";
  const result = { ...toResult(new Failure("NoSpace", message, hint)), status };
  return { result, text: JSON.stringify(result) };
}

function valueOf({ ports, budget }: Porthole, text: string): Record<string, unknown> | undefined {
  const buffer = new ByteBuffer(budget.lease());
  try {
    return buffer.writeText(text) ? (toValue(ports, buffer, "The result") as Record<string, unknown>) : undefined;
  } catch {
    return undefined;
  } finally {
    buffer.lease.close();
  }
}

/** Runs a model's call, for a result that joins a conversation in the script heap. Always resolves. */
export function callFor(
  form: "text" | "objects" | "both",
  porthole: Porthole,
  name: unknown,
  input: unknown,
  context?: CallContext,
): Promise<Outcome> {
  const { ports, registry } = porthole;
  const tool = typeof name === "string" ? name : "";
  const capped = withinHeap(ports, context);
  if (form === "objects") return registry.call(tool, input, capped).then((result) => ({ result, text: "" }));
  const json = registry.callJson(tool, input, capped);
  return json.value.then((value) => {
    const { error, status } = value as ToolResult;
    try {
      const text = buildJsonText(ports, value);
      const outcome = text === undefined ? tooLarge(status) : { result: { error }, text };
      return form === "both" ? { ...outcome, structured: valueOf(porthole, outcome.text) } : outcome;
    } finally {
      json.close();
    }
  });
}

/** A body of this share fits in the heap as JSON text even if every character needs a backslash. */
const BODY_SHARE = 1 / 8;

/** `context`, with bodies held to their share of the heap that is free now. */
function withinHeap(ports: Ports, context?: CallContext): CallContext {
  const fitting = Math.max(1, Math.floor(ports.bodyCeiling() * BODY_SHARE));
  return { ...context, maxBodyBytes: Math.min(fitting, context?.maxBodyBytes ?? Infinity) };
}
