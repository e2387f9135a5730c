import type { CallContext } from "../capability/call";
import { Failure, toResult } from "../capability/failure";
import { buildJsonText, withinHeap } from "../capability/heap";
import type { ToolResult } from "../capability/registry";
import type { Porthole } from "../porthole";

/** A call's result, and the same as JSON. A shape gets the one that it asks for, and `result.error` either way. */
export interface Outcome {
  readonly result: ToolResult;
  readonly text: string;
}

function tooLarge(status?: number): Outcome {
  const message = "The call ran, but its result does not fit in the device's memory as text.";
  const hint = "If it is safe to repeat, ask for less with max_body_bytes, or save the body to a file.";
  const result = { ...toResult(new Failure("NoSpace", message, hint)), status };
  return { result, text: JSON.stringify(result) };
}

/** Runs a model's call, for a result that joins a conversation in the script heap. Always resolves. */
export function callFor(
  form: "text" | "objects",
  { ports, registry }: Porthole,
  name: unknown,
  input: unknown,
  context?: CallContext,
): Promise<Outcome> {
  const tool = typeof name === "string" ? name : "";
  const capped = withinHeap(ports, context);
  if (form === "objects") return registry.call(tool, input, capped).then((result) => ({ result, text: "" }));
  const json = registry.callJson(tool, input, capped);
  return json.value.then((value) => {
    const { error, status } = value as ToolResult;
    try {
      const text = buildJsonText(ports, value);
      return text === undefined ? tooLarge(status) : { result: { error }, text };
    } finally {
      json.close();
    }
  });
}
